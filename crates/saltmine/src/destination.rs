//! The files that results are written to. They are private, and never an input, the store, or
//! somewhere that another user chose.

use crate::output::note;
use anyhow::{Context, Result, ensure};
use saltmine_engine::files::{check_links, restrict};
use saltmine_system::files::{append_privately, is_trusted_device, private_draft};
use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const SQLITE: &[u8; 16] = b"SQLite format 3\0";

/// Whether `target` is a store under any name, or a file of a sharded job.
fn is_stored(target: &Path) -> bool {
    let mut start = [0; SQLITE.len()];
    let is_database = target.is_file()
        && File::open(target).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    let is_job = |folder: &Path| {
        folder.join("finds").is_dir() && folder.parent().is_some_and(|up| up.ends_with("shards"))
    };
    target.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"saltmine.db"))
        || is_database && start == *SQLITE
        || target.ancestors().take(3).any(is_job)
}

/// The file behind `path`, if it may be written. There is none for a pipe or a device, which must stay.
fn target_of(path: &Path, inputs: &[PathBuf]) -> Result<Option<PathBuf>> {
    let (target, facts, name) = (check_links(path)?, path.metadata().ok(), path.display());
    // Opening a pipe would wait for its writer.
    let is_it =
        |input: &PathBuf| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
    if let Some(facts) = facts.as_ref().filter(|facts| !facts.is_file()) {
        ensure!(!facts.is_dir(), "{name} cannot be written: it is a directory");
        ensure!(is_trusted_device(&target, facts), "{name}: it is another user's pipe or device");
        return Ok(None);
    }
    ensure!(!inputs.iter().any(is_it), "{name}: writing it would replace a file that it is about");
    ensure!(!is_stored(&target), "{name}: writing it would damage the store");
    Ok(Some(target))
}

/// Adds `text` to the file at `path`, which is made private.
pub fn append(path: &Path, inputs: &[PathBuf], text: &[u8]) -> Result<()> {
    let file = match target_of(path, inputs)? {
        None => OpenOptions::new().append(true).open(path),
        Some(target) => {
            let file = append_privately(&target);
            restrict(&target)?;
            file
        }
    };
    file.and_then(|mut file| file.write_all(text)).with_context(|| path.display().to_string())
}

/// The file of a report, which is replaced whole or not at all.
#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    /// Its extension, in lower case.
    pub format: &'static str,
}

fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    private_draft(target.parent().unwrap_or(target)).map_err(|error| error.kind().into())
}

impl Destination {
    /// A file whose name ends in one of `formats`.
    pub fn new(text: &str, formats: &[&'static str]) -> Result<Self> {
        let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
        let extension = if extension == "htm" { "html".into() } else { extension };
        let format = formats.iter().find(|format| extension == **format).with_context(|| {
            let (last, others) = formats.split_last().expect("a format");
            format!("its name must end in .{} or .{last}", others.join(", ."))
        })?;
        Ok(Self { path: text.into(), format })
    }

    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let draft = target_of(&self.path, inputs)?.as_deref().map(draft_beside).transpose();
        draft.map(drop).with_context(|| format!("{} cannot be written", self.path.display()))
    }

    /// It checks again, since a link may have been made while the work went on.
    pub fn write(
        &self,
        inputs: &[PathBuf],
        writer: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let write_to = |file: &File| {
            let mut out = BufWriter::new(file);
            writer(&mut out).and_then(|()| out.flush())
        };
        let replace = |target: &Path| {
            let draft = draft_beside(target)?;
            write_to(draft.as_file()).and_then(|()| draft.as_file().sync_all())?;
            draft.persist(target).map(drop).map_err(|failure| failure.error)
        };
        let written = match target_of(&self.path, inputs)? {
            Some(target) => replace(&target),
            None => {
                OpenOptions::new().write(true).open(&self.path).and_then(|file| write_to(&file))
            }
        };
        written.with_context(|| format!("{} was not written", self.path.display()))?;
        note(format_args!("Wrote {}.", self.path.display()));
        Ok(())
    }
}
