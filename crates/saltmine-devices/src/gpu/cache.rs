//! Compiled kernels and tunings on disk. The cache only saves time, so an entry that cannot be
//! written is left out and one that is damaged is made again.

use saltmine_system::files;
use sha2::{Digest, Sha256};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct Cache {
    folder: Option<PathBuf>,
    /// The device and compiler, which are part of every key.
    identity: String,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>, identity: String) -> Self {
        Self { folder, identity }
    }

    fn path(&self, key: &str) -> Option<PathBuf> {
        let name = Sha256::new().chain_update(&self.identity).chain_update(key).finalize();
        Some(self.folder.as_ref()?.join(hex::encode(&name[..16])))
    }

    pub fn contains(&self, key: &str) -> bool {
        self.path(key).is_some_and(|path| path.exists())
    }

    pub fn read(&self, key: &str) -> Option<Vec<u8>> {
        let entry = fs::read(self.path(key)?).ok()?;
        let (checksum, value) = entry.split_at_checked(32)?;
        (Sha256::digest(value)[..] == *checksum).then(|| value.to_vec())
    }

    pub fn write(&self, key: &str, value: &[u8]) {
        if let (Some(folder), Some(path)) = (&self.folder, self.path(key)) {
            let _ = replace(folder, &path, value);
        }
    }
}

/// Renaming into place lets processes share the folder without locks.
fn replace(folder: &Path, path: &Path, value: &[u8]) -> io::Result<()> {
    files::create_private_folder(folder)?;
    let mut file = files::private_draft(folder)?;
    file.write_all(&Sha256::digest(value))?;
    file.write_all(value)?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_private_tied_to_the_device_and_ignored_when_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let cache = |device: &str| Cache::new(Some(folder.path().join("kernels")), device.into());
        cache("a").write("key", b"value");
        assert_eq!(cache("a").read("key").unwrap(), b"value");
        assert_eq!(cache("b").read("key"), None);

        let path = cache("a").path("key").unwrap();
        assert!(files::is_private(&path));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
        fs::write(&path, &fs::read(&path).unwrap()[..35]).unwrap();
        assert_eq!(cache("a").read("key"), None);
    }
}
