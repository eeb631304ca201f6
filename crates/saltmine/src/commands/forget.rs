use super::Exit;
use crate::flags;
use crate::output::{self, count};
use anyhow::{Result, bail, ensure};
use saltmine_engine::shards::Job;
use saltmine_engine::{Forgotten, HashId, Store};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Forget {
    /// Erase the passwords, progress and audits of these files, which need no longer exist
    #[arg(value_name = "FILE", required_unless_present = "all")]
    paths: Vec<PathBuf>,
    /// Erase everything, even a store that is damaged
    #[arg(long, conflicts_with = "paths")]
    all: bool,
    #[command(flatten)]
    state: flags::State,
    #[command(flatten)]
    layout: flags::Layout,
}

fn passwords(number: usize) -> String {
    count(number, "recovered password", "recovered passwords")
}

impl Forget {
    pub fn run(self) -> Result<Exit> {
        if self.all {
            let erased = Store::forget_all(&self.state.folder()?)?;
            self.forget_jobs(None)?;
            output::line(match erased {
                Some(erased) => format!("Erased everything, with {}.", passwords(erased)),
                None => "Erased everything: the store could not be read, and was destroyed.".into(),
            })?;
            return Ok(Exit::Success);
        }
        let (mut store, reads) =
            (self.state.open()?, Vec::from_iter(self.paths.iter().map(|path| self.ids_in(path))));
        let files = self
            .paths
            .iter()
            .zip(&reads)
            .map(|(path, read)| (&**path, read.as_deref().unwrap_or_default()));
        let results = self.paths.iter().zip(store.forget(&Vec::from_iter(files))?).zip(reads);
        output::all_of(
            results.map(|((path, forgotten), read)| self.finish(path, forgotten, read)),
        )?;
        Ok(Exit::Success)
    }

    fn ids_in(&self, path: &PathBuf) -> Result<Vec<HashId>> {
        // Reading a pipe would wait for its writer.
        let is_other = path.metadata().is_ok_and(|facts| !facts.is_file());
        ensure!(!is_other, "{}: it is not a regular file", path.display());
        Ok(self.layout.read(std::slice::from_ref(path))?.ids)
    }

    /// Erases the jobs about `path`, and tells what became of it.
    fn finish(
        &self,
        path: &Path,
        forgotten: Option<Forgotten>,
        read: Result<Vec<HashId>>,
    ) -> Result<()> {
        let name = output::printable(&path.to_string_lossy()).into_owned();
        let jobs = self.forget_jobs(Some(path))?;
        Ok(output::line(match (forgotten, read) {
            (Some(Forgotten { erased, kept, kept_for }), _) => match kept_for.first() {
                None => format!("Erased all about {name}, with {}.", passwords(erased)),
                Some(other) => format!(
                    "Erased the audits of {name}, with {}. Some of its hashes are also in {}{}, so their \
                     verdicts and {} stay until that is forgotten too.",
                    passwords(erased),
                    output::printable(&other.to_string_lossy()),
                    if kept_for.len() > 1 { " and other files" } else { "" },
                    passwords(kept),
                ),
            },
            (None, _) if jobs > 0 => return Ok(()),
            (None, Ok(_)) => format!("Nothing was stored about {name}."),
            (None, Err(error)) => bail!("{error}, and nothing is stored under that name"),
        })?)
    }

    fn forget_jobs(&self, file: Option<&Path>) -> Result<usize> {
        let jobs = Job::forget(&self.state.folder()?, file)?;
        if jobs > 0 {
            output::line(format_args!("Erased {}.", count(jobs, "sharded job", "sharded jobs")))?;
        }
        Ok(jobs)
    }
}
