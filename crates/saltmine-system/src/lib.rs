//! All that differs between Unix and Windows. Each has the same three modules.

#[cfg_attr(unix, path = "unix/files.rs")]
#[cfg_attr(windows, path = "windows/files.rs")]
pub mod files;
#[cfg_attr(unix, path = "unix/names.rs")]
#[cfg_attr(windows, path = "windows/names.rs")]
pub mod names;
#[cfg_attr(unix, path = "unix/process.rs")]
#[cfg_attr(windows, path = "windows/process.rs")]
pub mod process;

#[cfg(test)]
mod tests {
    use super::files::*;
    use std::io::Write;

    #[test]
    fn what_is_made_is_private_and_the_rest_can_be_made_so() {
        let place = tempfile::tempdir().unwrap();
        let [folder, added, replaced, plain] =
            ["a/b", "added", "replaced", "plain"].map(|name| place.path().join(name));
        create_private_folder(&folder).unwrap();
        [b"1", b"2"]
            .iter()
            .for_each(|text| append_privately(&added).unwrap().write_all(*text).unwrap());
        private_draft(place.path()).unwrap().persist(&replaced).unwrap();
        std::fs::write(&plain, "").unwrap();
        make_private(&plain).unwrap();
        for path in [&folder, &added, &replaced, &plain] {
            assert!(is_private(path) && is_own(path), "{}", path.display());
        }
        assert!(std::fs::read(added).unwrap() == b"12" && !is_private("/".as_ref()));
    }
}
