//! Files that are private by their access lists. The system and its administrators count as root does.

#[path = "security.rs"]
mod security;

use std::ffi::OsString;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use tempfile::NamedTempFile;
use windows_sys::Win32::Storage::FileSystem::FILE_SHARE_DELETE;

/// Whether a file that other code makes, such as SQLite's journal, has the rights of its folder.
pub const INHERITS_RIGHTS: bool = true;

/// Whether this process's user owns the file.
pub fn is_own(path: &Path) -> bool {
    security::rights(path).is_ok_and(|rights| rights.is_own)
}

/// Whether this user or the system made the link at `path`.
pub fn is_trusted_link(path: &Path) -> bool {
    is_own(path)
}

/// The same for a pipe or a device. Anyone may make a named pipe, so none is.
pub fn is_trusted_device(_target: &Path, _facts: &Metadata) -> bool {
    false
}

/// Whether no other user has any right to it.
pub fn is_private(path: &Path) -> bool {
    security::rights(path).is_ok_and(|rights| rights.is_private)
}

/// Whether a folder is marked as one for several users. Windows has no such mark.
pub fn is_shared_folder(_path: &Path) -> bool {
    false
}

/// Takes all rights to it from other users. Some file systems refuse, and others ignore it.
pub fn make_private(path: &Path) -> io::Result<()> {
    security::restrict(path)
}

/// Makes it and those above it, as far as they are missing.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    if !path.is_dir() {
        fs::create_dir_all(path)?;
        // Whatever is secret in it is checked on its own.
        let _ = make_private(path);
    }
    Ok(())
}

/// Nobody else can open it before its rights are set, since it is not shared.
fn create(path: &Path) -> io::Result<File> {
    let file =
        OpenOptions::new().write(true).create_new(true).share_mode(FILE_SHARE_DELETE).open(path)?;
    // FAT has no rights, as it has no modes on Unix.
    let _ = make_private(path);
    Ok(file)
}

/// Opens the file, which is private if it is new.
pub fn append_privately(path: &Path) -> io::Result<File> {
    match create(path) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        created => drop(created),
    }
    OpenOptions::new().append(true).open(path)
}

/// A new private file in `folder`.
pub fn private_draft(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, create)
}

/// Numbers that change whenever a file does.
pub fn change_times(facts: &Metadata) -> Vec<u64> {
    vec![facts.last_write_time(), facts.creation_time()]
}

/// The path or argument that gave these `as_encoded_bytes`, unless it had a lone surrogate.
pub fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}
