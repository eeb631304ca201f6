//! NVIDIA's run-time compiler, loaded when first needed. It works without a GPU.
//!
//! It is bound here, not through cudarc, which is fixed to one major version at build time.
#![expect(unsafe_code)]

use super::driver::failed;
use super::{Binary, Source};
use crate::{Error, Result};
use libloading::Library;
use saltmine_system::names;
use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

/// Names a folder to look in first.
const FOLDER_VARIABLE: &str = "SALTMINE_NVRTC";
const MAJOR_VERSIONS: [u32; 2] = [13, 12];
/// How the architectures of PTX begin.
const PTX_PREFIX: &str = "compute_";

type Program = *mut c_void;
type Names = *const *const c_char;
type Version = unsafe extern "C" fn(*mut c_int, *mut c_int) -> c_int;
type GetNumbers = unsafe extern "C" fn(*mut c_int) -> c_int;
type Create =
    unsafe extern "C" fn(*mut Program, *const c_char, *const c_char, c_int, Names, Names) -> c_int;
type Compile = unsafe extern "C" fn(Program, c_int, Names) -> c_int;
type GetSize = unsafe extern "C" fn(Program, *mut usize) -> c_int;
type Get = unsafe extern "C" fn(Program, *mut u8) -> c_int;
type Destroy = unsafe extern "C" fn(*mut Program) -> c_int;

/// The loaded compiler.
pub struct Nvrtc {
    version: (c_int, c_int),
    /// Ascending, each as ten times the major version plus the minor.
    architectures: Vec<c_int>,
    create: Create,
    compile: Compile,
    log: (GetSize, Get),
    cubin: (GetSize, Get),
    ptx: (GetSize, Get),
    destroy: Destroy,
}

/// The library stays loaded for good, so its functions can be kept as plain pointers.
fn open(path: &Path) -> Option<ManuallyDrop<Library>> {
    // SAFETY: NVIDIA's libraries run nothing on loading that depends on the caller.
    unsafe { Library::new(path) }.ok().map(ManuallyDrop::new)
}

fn missing(newest: u32, release: &str) -> Error {
    let (major, package) = if newest > 12 { (13, "") } else { (12, "-cu12") };
    let library = names::nvrtc(major);
    Error::Missing(format!(
        "NVRTC ({library}) was not found{release}. Install the CUDA toolkit, or run \
         `pip install nvidia-cuda-nvrtc{package}` and set {FOLDER_VARIABLE} to the folder that \
         holds the library"
    ))
}

impl Nvrtc {
    /// Loads the newest NVRTC that is installed.
    pub fn load() -> Result<Self> {
        Self::installed(MAJOR_VERSIONS[0]).next().ok_or_else(|| missing(MAJOR_VERSIONS[0], ""))
    }

    /// One whose code runs under a `driver` of that major version on a card of `capability`, and
    /// the architecture to compile for.
    pub fn load_for(driver: u32, capability: c_int) -> Result<(Self, String)> {
        // Version 13 has dropped the cards before Turing.
        let newest = if capability < 75 { 12 } else { driver };
        let mut for_ptx = None;
        for nvrtc in Self::installed(newest) {
            let Some(nearest) = nvrtc.architectures.iter().copied().rfind(|&a| a <= capability)
            else {
                continue;
            };
            // A card runs the machine code of earlier minor versions of its own major version.
            if nearest / 10 == capability / 10 {
                return Ok((nvrtc, format!("sm_{nearest}")));
            }
            // For a later card the driver finishes compiling, from PTX.
            for_ptx.get_or_insert((nvrtc, format!("{PTX_PREFIX}{nearest}")));
        }
        for_ptx.ok_or_else(|| missing(newest, &format!(" in a release that knows sm_{capability}")))
    }

    fn installed(newest: u32) -> impl Iterator<Item = Self> {
        let chosen = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from);
        // The empty folder leaves the search to the system's loader.
        let folders = chosen.into_iter().chain([PathBuf::new()]).chain(names::toolkit_folders());
        let usable = MAJOR_VERSIONS.into_iter().filter(move |major| *major <= newest);
        folders
            .flat_map(move |folder| usable.clone().map(move |major| (folder.clone(), major)))
            .filter_map(|(folder, major)| Self::load_from(&folder, major))
    }

    fn load_from(folder: &Path, major: u32) -> Option<Self> {
        let library = open(&folder.join(names::nvrtc(major)))?;
        let mut version = (0, 0);
        // SAFETY: each type is the function's signature in nvrtc.h, the same in 12 and 13. The
        // list of architectures has the room that NVRTC asked for.
        let nvrtc = unsafe {
            library.get::<Version>("nvrtcVersion").ok()?(&mut version.0, &mut version.1);
            let output = |size: &str, get: &str| {
                Some((*library.get::<GetSize>(size).ok()?, *library.get::<Get>(get).ok()?))
            };
            let mut count = 0;
            library.get::<GetNumbers>("nvrtcGetNumSupportedArchs").ok()?(&mut count);
            let mut architectures = vec![0; count as usize];
            library.get::<GetNumbers>("nvrtcGetSupportedArchs").ok()?(architectures.as_mut_ptr());
            Self {
                version,
                architectures,
                create: *library.get("nvrtcCreateProgram").ok()?,
                compile: *library.get("nvrtcCompileProgram").ok()?,
                log: output("nvrtcGetProgramLogSize", "nvrtcGetProgramLog")?,
                cubin: output("nvrtcGetCUBINSize", "nvrtcGetCUBIN")?,
                ptx: output("nvrtcGetPTXSize", "nvrtcGetPTX")?,
                destroy: *library.get("nvrtcDestroyProgram").ok()?,
            }
        };
        // NVRTC asks for its companion by bare name, which only works off the loader's path if
        // that is loaded already.
        open(&folder.join(names::nvrtc_builtins(version.0, version.1)));
        Some(nvrtc)
    }

    /// Its version, such as `13.0`.
    pub fn version(&self) -> String {
        format!("{}.{}", self.version.0, self.version.1)
    }

    /// Compiles `source` to machine code for an architecture such as `sm_90`, or to PTX for one
    /// such as `compute_90`.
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
        let output = if architecture.starts_with(PTX_PREFIX) { self.ptx } else { self.cubin };

        let mut program = null_mut();
        // SAFETY: the strings outlive the calls, each output is read into a buffer of the size
        // that NVRTC gave for it, and the program is not used after it is destroyed.
        let (status, log, code) = unsafe {
            if (self.create)(&mut program, text.as_ptr(), null(), 0, null(), null()) != 0 {
                return Err(Error::Compile("NVRTC could not take the source".into()));
            }
            let status = (self.compile)(program, options.len() as c_int, options.as_ptr());
            let [log, code] = [self.log, output].map(|(get_size, get)| {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_gets_the_nearest_architecture_that_it_runs_or_a_remedy() {
        let chosen = |capability| Nvrtc::load_for(13, capability).map(|(_, name)| name);
        assert_eq!([90, 91].map(|capability| chosen(capability).unwrap()), ["sm_90", "sm_90"]);
        assert!(chosen(35).unwrap_err().to_string().contains("nvidia-cuda-nvrtc-cu12"));
    }

    #[test]
    fn a_card_that_is_newer_than_the_compiler_gets_ptx() {
        let (nvrtc, architecture) = Nvrtc::load_for(13, 990).unwrap();
        let source = Source::default().code("KERNEL mark(GLOBAL u32 *word) { *word = 7; }");
        let code = nvrtc.compile(&source, &architecture).unwrap().code;
        let ptx = CString::from_vec_with_nul(code).unwrap().into_string().unwrap();
        let target = format!(".target sm_{}", nvrtc.architectures.last().unwrap());
        assert!(ptx.contains(&target) && ptx.contains(".entry mark("), "{ptx}");
    }
}
