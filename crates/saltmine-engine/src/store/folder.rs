//! The store's file in its folder: private to its user, and locked in a way that works there.

use crate::Result;
use crate::error::in_file;
use crate::files::{check_links, make_private_folder, restrict};
use rusqlite::{Connection, OpenFlags};
use saltmine_system::{files, names};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const FILE_NAME: &str = "saltmine.db";
/// The folder of sharded jobs.
pub const JOBS: &str = "shards";

/// How processes keep out of each other's way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Locking {
    System,
    /// By making a folder, which every file system can do, and which a kill leaves behind.
    ByFolder,
    /// Only one process has the store.
    None,
}

/// The files that SQLite may keep beside the store.
pub fn companions(folder: &Path) -> impl Iterator<Item = PathBuf> {
    ["journal", "wal", "shm"].map(|ending| folder.join(format!("{FILE_NAME}-{ending}"))).into_iter()
}

/// Makes the folder and an empty store if need be. Fails if others could read either's contents.
pub fn make_private(folder: &Path) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let target = check_links(&path)?;
    make_private_folder(folder)?;
    // SQLite would make it readable by all. Its journal takes the same mode.
    if !path.exists() {
        files::append_privately(&target).map_err(in_file(&path))?;
    }
    for path in companions(folder).chain([path, folder.join(JOBS)]) {
        check_links(&path).and_then(|_| restrict(&path))?;
    }
    // A folder that serves for more than the store stays as its owner has it.
    let is_ours = |name: &str| name.starts_with(FILE_NAME) || name == JOBS;
    let mut names =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    if !files::is_shared_folder(folder) && names.all(|name| name.to_str().is_some_and(is_ours)) {
        let _ = restrict(folder);
    }
    if files::INHERITS_RIGHTS && !files::is_private(folder) {
        return Err(in_file(folder)(
            "others could read the store's journal there; choose a new folder",
        ));
    }
    Ok(())
}

pub fn connect(path: &Path, locking: Locking) -> rusqlite::Result<Connection> {
    let system = names::SQLITE_SYSTEMS[locking as usize];
    // SQLite would take a relative name that begins with `file:` for a URI.
    Connection::open_with_flags_and_vfs(Path::new(".").join(path), OpenFlags::default(), system)
}

/// The locks that work in `folder`. Some cluster file systems have no POSIX locks, and SQLite
/// reports that as a busy store, so a file that nobody else has tells the two apart.
pub fn locking_in(folder: &Path) -> Locking {
    let can_lock = |path: &Path| {
        let connection = connect(path, Locking::System)?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.pragma_query(None, "schema_version", |_| Ok(()))
    };
    let lacks_locks = can_lock(&folder.join(FILE_NAME)).is_err()
        && tempfile::NamedTempFile::new_in(folder).is_ok_and(|own| can_lock(own.path()).is_err());
    if lacks_locks { Locking::ByFolder } else { Locking::System }
}
