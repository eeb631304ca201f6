//! Private files, which other machines may read at any moment and other users must not.

use crate::Result;
use crate::error::in_file;
use saltmine_system::files as system;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use zeroize::Zeroizing;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The file that `path` leads to, which need not exist. Fails at a link that another user made,
/// who could aim it at any file.
pub fn check_links(path: &Path) -> Result<PathBuf> {
    let (mut rest, mut reached) =
        (std::path::absolute(path).map_err(in_file(path))?, PathBuf::new());
    'links: for _ in 0..MOST_LINKS {
        let mut steps = rest.components();
        while let Some(step) = steps.next() {
            let next = reached.join(step);
            match next.symlink_metadata() {
                _ if step == Component::ParentDir => _ = reached.pop(),
                Ok(facts) if facts.is_symlink() && !system::is_trusted_link(&next) => {
                    let cause = format!(
                        "{} is another user's symbolic link; name the real place",
                        next.display()
                    );
                    return Err(in_file(path)(cause));
                }
                Ok(facts) if facts.is_symlink() => {
                    rest =
                        next.read_link().map_err(in_file(path))?.join(steps).components().collect();
                    continue 'links;
                }
                _ => reached = next,
            }
        }
        return Ok(reached);
    }
    Err(in_file(path)("it has too many symbolic links"))
}

/// Takes all rights to `path` from other users, if it is there. Fails if some would remain.
pub fn restrict(path: &Path) -> Result<()> {
    if !path.exists() {
        return Ok(());
    } else if !system::is_own(path) {
        return Err(in_file(path)(
            "it belongs to another user, who could read it; choose another place",
        ));
    } else if !system::is_private(path) {
        let _ = system::make_private(path);
        if !system::is_private(path) {
            return Err(in_file(path)(
                "others can read it, and it cannot be made private; choose another place",
            ));
        }
    }
    Ok(())
}

/// Removes a file or a folder, if it is there, once its files are overwritten. It follows no link.
pub(crate) fn shred(path: &Path) -> Result<()> {
    let Ok(facts) = path.symlink_metadata() else { return Ok(()) };
    if facts.is_dir() {
        for entry in path.read_dir().map_err(in_file(path))? {
            shred(&entry.map_err(in_file(path))?.path())?;
        }
        return fs::remove_dir_all(path).map_err(in_file(path));
    }
    overwrite(path)?;
    unless_gone(path, fs::remove_file(path))
}

/// Fills a file with zeros, if it is there and is a regular one.
pub(crate) fn overwrite(path: &Path) -> Result<()> {
    let Some(facts) = path.symlink_metadata().ok().filter(|facts| facts.is_file()) else {
        return Ok(());
    };
    let fill = |mut file: fs::File| {
        io::copy(&mut io::repeat(0).take(facts.len()), &mut file).and_then(|_| file.sync_data())
    };
    unless_gone(path, OpenOptions::new().write(true).open(path).and_then(fill))
}

fn unless_gone(path: &Path, result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(in_file(path)(error)),
        _ => Ok(()),
    }
}

pub(crate) fn make_private_folder(folder: &Path) -> Result<()> {
    system::create_private_folder(folder).map_err(in_file(folder))
}

/// Replaces the file whole or not at all.
pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut draft = system::private_draft(path.parent().unwrap_or(path))?;
        draft.write_all(&Zeroizing::new(serde_json::to_vec(value)?))?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(path).map(drop)?)
    };
    write().map_err(in_file(path))
}

/// There is nothing if there is no such file.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match fs::read(path).map(Zeroizing::new) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => {
            serde_json::from_slice(&bytes.map_err(in_file(path))?).map(Some).map_err(in_file(path))
        }
    }
}
