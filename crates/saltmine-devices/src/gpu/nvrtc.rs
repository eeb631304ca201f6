//! NVIDIA's run-time compiler, loaded when first needed. It works without a GPU.
//!
//! It is bound here, not through cudarc, which is fixed to one major version at build time.
#![expect(unsafe_code)]

use super::driver::failed;
use super::{Binary, Source};
use crate::{Error, Result};
use libloading::Library;
use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

/// Names a folder to look in first.
const FOLDER_VARIABLE: &str = "SALTMINE_NVRTC";
const MAJOR_VERSIONS: [u32; 2] = [13, 12];

type Program = *mut c_void;
type Names = *const *const c_char;
type Version = unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int;
type Create =
    unsafe extern "C" fn(*mut Program, *const c_char, *const c_char, c_int, Names, Names) -> c_int;
type Compile = unsafe extern "C" fn(Program, c_int, Names) -> c_int;
type GetSize = unsafe extern "C" fn(Program, *mut usize) -> c_int;
type Get = unsafe extern "C" fn(Program, *mut u8) -> c_int;
type Destroy = unsafe extern "C" fn(*mut Program) -> c_int;

/// The loaded compiler.
pub struct Nvrtc {
    version: (c_int, c_int),
    create: Create,
    compile: Compile,
    log: (GetSize, Get),
    cubin: (GetSize, Get),
    destroy: Destroy,
}

/// The library stays loaded for good, so its functions can be kept as plain pointers.
fn open(path: &Path) -> Option<ManuallyDrop<Library>> {
    // SAFETY: NVIDIA's libraries run nothing on loading that depends on the caller.
    unsafe { Library::new(path) }.ok().map(ManuallyDrop::new)
}

impl Nvrtc {
    /// Loads the newest NVRTC that is installed.
    pub fn load() -> Result<Self> {
        Self::load_up_to(MAJOR_VERSIONS[0])
    }

    /// A driver cannot run what a newer major version compiles.
    pub(super) fn load_up_to(newest: u32) -> Result<Self> {
        let chosen = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from);
        // The empty folder leaves the search to the system's loader.
        let folders = chosen.into_iter().chain(["", "/usr/local/cuda/lib64"].map(PathBuf::from));
        let usable = MAJOR_VERSIONS.into_iter().filter(|major| *major <= newest);
        folders
            .flat_map(|folder| usable.clone().map(move |major| (folder.clone(), major)))
            .find_map(|(folder, major)| Self::load_from(&folder, major))
            .ok_or_else(|| {
                let major = newest.clamp(12, 13);
                let package = if major == 12 { "-cu12" } else { "" };
                Error::Missing(format!(
                    "NVRTC (libnvrtc.so.{major}) was not found. Install the CUDA toolkit, or run \
                     `pip install nvidia-cuda-nvrtc{package}` and set {FOLDER_VARIABLE} to the \
                     folder that holds the library"
                ))
            })
    }

    fn load_from(folder: &Path, major: u32) -> Option<Self> {
        let library = open(&folder.join(format!("libnvrtc.so.{major}")))?;
        let mut version = (0, 0);
        // SAFETY: each type is the function's signature in nvrtc.h, the same in 12 and 13.
        let nvrtc = unsafe {
            library.get::<Version>("nvrtcVersion").ok()?(&mut version.0, &mut version.1);
            let output = |size: &str, get: &str| {
                Some((*library.get::<GetSize>(size).ok()?, *library.get::<Get>(get).ok()?))
            };
            Self {
                version,
                create: *library.get("nvrtcCreateProgram").ok()?,
                compile: *library.get("nvrtcCompileProgram").ok()?,
                log: output("nvrtcGetProgramLogSize", "nvrtcGetProgramLog")?,
                cubin: output("nvrtcGetCUBINSize", "nvrtcGetCUBIN")?,
                destroy: *library.get("nvrtcDestroyProgram").ok()?,
            }
        };
        // NVRTC asks for its companion by bare name, which only works off the loader's path if
        // that is loaded already.
        open(&folder.join(format!("libnvrtc-builtins.so.{}", nvrtc.version())));
        Some(nvrtc)
    }

    /// Its version, such as `13.0`.
    pub fn version(&self) -> String {
        format!("{}.{}", self.version.0, self.version.1)
    }

    /// Compiles `source` to machine code for an architecture such as `sm_90`.
    pub fn compile(&self, source: &Source, architecture: &str) -> Result<Binary> {
        let c_string = |text: &str| CString::new(text).map_err(failed("passing text to NVRTC"));
        let mut options = vec![format!("-arch={architecture}"), "--ptxas-options=-v".into()];
        options.extend(source.register_cap().map(|cap| format!("--maxrregcount={cap}")));
        if self.version >= (12, 9) {
            // A hit in NVRTC's own cache comes without the report of registers and spills.
            options.push("--no-cache".into());
        }
        let options: Vec<CString> = options.iter().map(|o| c_string(o)).collect::<Result<_>>()?;
        let options: Vec<*const c_char> = options.iter().map(|option| option.as_ptr()).collect();
        let text = c_string(source.text())?;

        let mut program = null_mut();
        // SAFETY: the strings outlive the calls, each output is read into a buffer of the size
        // that NVRTC gave for it, and the program is not used after it is destroyed.
        let (status, log, code) = unsafe {
            if (self.create)(&mut program, text.as_ptr(), null(), 0, null(), null()) != 0 {
                return Err(Error::Compile("NVRTC could not take the source".into()));
            }
            let status = (self.compile)(program, options.len() as c_int, options.as_ptr());
            let [log, code] = [self.log, self.cubin].map(|(get_size, get)| {
                let mut size = 0;
                get_size(program, &mut size);
                let mut bytes = vec![0; size];
                (size > 0 && get(program, bytes.as_mut_ptr()) == 0).then_some(bytes)
            });
            (self.destroy)(&mut program);
            (status, log.unwrap_or_default(), code)
        };
        let log = String::from_utf8_lossy(&log).trim_end_matches('\0').to_owned();
        match code {
            Some(code) if status == 0 => Ok(Binary { code, log }),
            _ => Err(Error::Compile(log)),
        }
    }
}
