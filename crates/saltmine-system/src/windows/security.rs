//! Owners and access lists.
#![expect(unsafe_code)]

use std::ffi::c_void;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::LazyLock;
use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    EXPLICIT_ACCESS_W, GetNamedSecurityInfoW, SE_FILE_OBJECT, SET_ACCESS, SetEntriesInAclW,
    TRUSTEE_W,
};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, DACL_SECURITY_INFORMATION, EqualSid, GetAce, GetTokenInformation,
    IsWellKnownSid, OWNER_SECURITY_INFORMATION, PSID, SE_DACL_PRESENT, SE_DACL_PROTECTED,
    SECURITY_DESCRIPTOR, SUB_CONTAINERS_AND_OBJECTS_INHERIT, SetFileSecurityW, TOKEN_QUERY,
    TokenUser, WinBuiltinAdministratorsSid, WinLocalSystemSid,
};
use windows_sys::Win32::Storage::FileSystem::FILE_ALL_ACCESS;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// The types of entry that allow, and that deny. Any other has its SID elsewhere.
const ALLOWS: u8 = 0;
const DENIES: u8 = 1;

/// The address of this process's user's SID, which is never freed.
static USER: LazyLock<usize> = LazyLock::new(|| {
    let (answer, mut token, mut size) = (Box::leak(Box::new([0usize; 32])), null_mut(), 0);
    // SAFETY: the token is ours once it is open, and `answer` has room for any SID and its pointer.
    unsafe {
        assert_ne!(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token), 0);
        let (token, room) = (OwnedHandle::from_raw_handle(token), size_of_val(answer) as u32);
        let place = answer.as_mut_ptr().cast();
        assert_ne!(
            GetTokenInformation(token.as_raw_handle(), TokenUser, place, room, &mut size),
            0
        );
    }
    answer[0]
});

/// Memory that the system has allocated for us.
struct Allocation(*mut c_void);

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: it came from a function that asks for this.
        unsafe { LocalFree(self.0) };
    }
}

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

fn checked(code: u32) -> io::Result<()> {
    if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code.cast_signed())) }
}

/// Whether it is this user's, or that of those who can read everything anyway. It must be valid.
unsafe fn is_trusted(sid: PSID) -> bool {
    // SAFETY: both are valid.
    unsafe {
        EqualSid(sid, *USER as PSID) != 0
            || [WinLocalSystemSid, WinBuiltinAdministratorsSid]
                .iter()
                .any(|&kind| IsWellKnownSid(sid, kind) != 0)
    }
}

/// Who has a file.
pub struct Rights {
    pub is_own: bool,
    pub is_private: bool,
}

pub fn rights(path: &Path) -> io::Result<Rights> {
    let (mut owner, mut list, mut whole) = (null_mut(), null_mut(), Allocation(null_mut()));
    let (name, wanted) = (wide(path), OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION);
    // SAFETY: the owner, the list and its entries lie within `whole`, unless they are null.
    unsafe {
        checked(GetNamedSecurityInfoW(
            name.as_ptr(),
            SE_FILE_OBJECT,
            wanted,
            &mut owner,
            null_mut(),
            &mut list,
            null_mut(),
            &mut whole.0,
        ))?;
        let is_harmless = |place: u16| {
            let mut entry = null_mut();
            let is_read = GetAce(list, place.into(), &mut entry) != 0;
            let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
            is_read
                && match (*entry).Header.AceType {
                    ALLOWS => is_trusted((&raw mut (*entry).SidStart).cast()),
                    other => other == DENIES,
                }
        };
        Ok(Rights {
            is_own: !owner.is_null() && is_trusted(owner),
            // Without a list, anyone may do anything.
            is_private: !list.is_null() && (0..(*list).AceCount).all(is_harmless),
        })
    }
}

/// Leaves all rights to this user alone, also to whatever is later made within it.
pub fn restrict(path: &Path) -> io::Result<()> {
    let entry = EXPLICIT_ACCESS_W {
        grfAccessPermissions: FILE_ALL_ACCESS,
        grfAccessMode: SET_ACCESS,
        grfInheritance: if path.is_dir() { SUB_CONTAINERS_AND_OBJECTS_INHERIT } else { 0 },
        Trustee: TRUSTEE_W { ptstrName: *USER as *mut u16, ..Default::default() },
    };
    let (name, mut list) = (wide(path), null_mut());
    // A protected list takes nothing from the folder above.
    let control = SE_DACL_PRESENT | SE_DACL_PROTECTED;
    // SAFETY: a trustee is by default a SID, and the list lives until the end of the block.
    unsafe {
        checked(SetEntriesInAclW(1, &entry, null(), &mut list))?;
        let _list = Allocation(list.cast());
        let mut whole =
            SECURITY_DESCRIPTOR { Revision: 1, Control: control, Dacl: list, ..Default::default() };
        match SetFileSecurityW(name.as_ptr(), DACL_SECURITY_INFORMATION, (&raw mut whole).cast()) {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}
