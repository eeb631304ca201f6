//! Files that are private by their modes.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use tempfile::NamedTempFile;

/// Whether a file that other code makes, such as SQLite's journal, has the rights of its folder.
pub const INHERITS_RIGHTS: bool = false;

fn is_users(facts: &Metadata) -> bool {
    facts.uid() == rustix::process::geteuid().as_raw()
}

/// Whether this process's user owns the file.
pub fn is_own(path: &Path) -> bool {
    path.metadata().is_ok_and(|facts| is_users(&facts))
}

/// Whether this user or the system made the link at `path`.
pub fn is_trusted_link(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|facts| is_users(&facts) || facts.uid() == 0)
}

/// The same for the pipe or device with these `facts`, to which links lead as `target`.
pub fn is_trusted_device(target: &Path, facts: &Metadata) -> bool {
    // Under sudo, standard output is the caller's.
    is_users(facts)
        || facts.uid() == 0
        || target.starts_with("/proc")
        || target.starts_with("/dev/pts")
}

/// Whether no other user has any right to it.
pub fn is_private(path: &Path) -> bool {
    path.metadata().is_ok_and(|facts| facts.mode() & 0o077 == 0)
}

/// Whether a folder is marked as one for several users.
pub fn is_shared_folder(path: &Path) -> bool {
    path.metadata().is_ok_and(|facts| facts.mode() & 0o3000 != 0)
}

/// Takes all rights to it from other users. Some file systems refuse, and others ignore it.
pub fn make_private(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(path.metadata()?.mode() & 0o700))
}

/// Makes it and those above it, as far as they are missing.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens the file, which is private if it is new. It follows no link in its place.
pub fn append_privately(path: &Path) -> io::Result<File> {
    let no_links = rustix::fs::OFlags::NOFOLLOW.bits().cast_signed();
    OpenOptions::new().append(true).create(true).mode(0o600).custom_flags(no_links).open(path)
}

/// A new private file in `folder`.
pub fn private_draft(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(folder)
}

/// Numbers that change whenever a file does.
pub fn change_times(facts: &Metadata) -> Vec<u64> {
    [facts.mtime(), facts.mtime_nsec(), facts.ctime(), facts.ctime_nsec()]
        .map(i64::cast_unsigned)
        .into()
}

/// The path or argument that gave these `as_encoded_bytes`.
pub fn os_string(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}
