//! The system's libxcrypt, which tests and benchmarks compare saltmine with.
#![expect(unsafe_code)]

use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::LazyLock;

/// The size of libxcrypt's `struct crypt_data`.
const SCRATCH_BYTES: usize = 32768;

type CryptRn = unsafe extern "C" fn(*const c_char, *const c_char, *mut u8, c_int) -> *const c_char;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    // SAFETY: libxcrypt runs nothing on loading.
    unsafe { Library::new("libcrypt.so.1") }.expect("libxcrypt is not installed")
});

/// The hash of `password` under `setting`, or `None` if libxcrypt refuses either.
pub fn crypt(password: &[u8], setting: &str) -> Option<String> {
    let (password, setting) = (CString::new(password).ok()?, CString::new(setting).ok()?);
    let mut scratch = vec![0; SCRATCH_BYTES];
    // SAFETY: the type is `crypt_rn`'s, and its result is null or a string within `scratch`.
    unsafe {
        let crypt_rn = LIBRARY.get::<CryptRn>("crypt_rn").expect("libcrypt is not libxcrypt");
        let size = SCRATCH_BYTES as c_int;
        let hash = crypt_rn(password.as_ptr(), setting.as_ptr(), scratch.as_mut_ptr(), size);
        (!hash.is_null()).then(|| CStr::from_ptr(hash).to_string_lossy().into_owned())
    }
}
