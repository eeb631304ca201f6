//! The system's libxcrypt, which times a real login, and which tests and benchmarks compare saltmine with.
#![expect(unsafe_code)]

use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::LazyLock;

/// The size of libxcrypt's `struct crypt_data`.
const SCRATCH_BYTES: usize = 32768;

type CryptRn = unsafe extern "C" fn(*const c_char, *const c_char, *mut u8, c_int) -> *const c_char;

static CRYPT: LazyLock<Option<(CryptRn, Library)>> = LazyLock::new(|| {
    // SAFETY: libxcrypt runs nothing on loading, the type is `crypt_rn`'s, and the library stays beside it.
    unsafe {
        let library = ["libcrypt.so.1", "libcrypt.so.2"]
            .into_iter()
            .find_map(|name| Library::new(name).ok())?;
        Some((*library.get::<CryptRn>("crypt_rn").ok()?, library))
    }
});

/// Whether this system has it.
pub fn is_installed() -> bool {
    CRYPT.is_some()
}

/// The hash of `password` under `setting`, or `None` if libxcrypt refuses either. It must be [installed](is_installed).
pub fn crypt(password: &[u8], setting: &str) -> Option<String> {
    let (crypt_rn, _) = CRYPT.as_ref().expect("libxcrypt is not installed");
    let (password, setting) = (CString::new(password).ok()?, CString::new(setting).ok()?);
    let mut scratch = vec![0; SCRATCH_BYTES];
    // SAFETY: the result is null, or a string within `scratch`.
    unsafe {
        let size = SCRATCH_BYTES as c_int;
        let hash = crypt_rn(password.as_ptr(), setting.as_ptr(), scratch.as_mut_ptr(), size);
        (!hash.is_null()).then(|| CStr::from_ptr(hash).to_string_lossy().into_owned())
    }
}
