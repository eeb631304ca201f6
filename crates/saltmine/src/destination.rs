//! The file of a report, which is private and is replaced whole or not at all.

use crate::output::note;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Clone)]
pub struct Destination {
    path: PathBuf,
    /// Its extension, in lower case.
    pub format: &'static str,
}

impl Destination {
    /// A file whose name ends in one of `formats`.
    pub fn new(text: &str, formats: &[&'static str]) -> Result<Self, String> {
        let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
        let extension = if extension == "htm" { "html".into() } else { extension };
        let format = formats.iter().find(|format| extension == **format).ok_or_else(|| {
            let (last, others) = formats.split_last().expect("a format");
            format!("its name must end in .{} or .{last}", others.join(", ."))
        })?;
        Ok(Self { path: text.into(), format })
    }

    /// The file itself, behind any link.
    fn target(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    /// A new file beside the target. There is none for a pipe or a device, which must stay.
    fn draft(&self) -> io::Result<Option<NamedTempFile>> {
        let target = std::path::absolute(self.target())?;
        match target.metadata() {
            Ok(facts) if facts.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(facts) if !facts.is_file() => Ok(None),
            _ => NamedTempFile::new_in(target.parent().unwrap_or(&target))
                .map(Some)
                .map_err(|error| error.kind().into()),
        }
    }

    pub fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        let is_input = inputs
            .iter()
            .any(|input| input.canonicalize().is_ok_and(|input| input == self.target()));
        ensure!(
            !is_input,
            "{}: the report would replace a file that it is about",
            self.path.display()
        );
        self.draft().map(drop).with_context(|| format!("{} cannot be written", self.path.display()))
    }

    pub fn write(&self, writer: impl Fn(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let write_to = |file: &File| {
            let mut out = BufWriter::new(file);
            writer(&mut out).and_then(|()| out.flush())
        };
        let written = self.draft().and_then(|draft| match draft {
            None => write_to(&File::create(&self.path)?),
            Some(draft) => {
                write_to(draft.as_file()).and_then(|()| draft.as_file().sync_all())?;
                draft.persist(self.target()).map(drop).map_err(|failure| failure.error)
            }
        });
        written.with_context(|| format!("{} was not written", self.path.display()))?;
        note(format_args!("Wrote {}.", self.path.display()));
        Ok(())
    }
}
