use super::Exit;
use crate::flags;
use crate::output::{self, count};
use anyhow::{Result, bail};
use saltmine_engine::shards::Job;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Forget {
    /// Erase the passwords, progress and audits of these files, which need no longer exist
    #[arg(value_name = "FILE", required_unless_present = "all")]
    paths: Vec<PathBuf>,
    /// Erase everything
    #[arg(long, conflicts_with = "paths")]
    all: bool,
    #[command(flatten)]
    state: flags::State,
    #[command(flatten)]
    layout: flags::Layout,
}

impl Forget {
    pub fn run(self) -> Result<Exit> {
        let mut store = self.state.open()?;
        let passwords = |number: usize| count(number, "recovered password", "recovered passwords");
        if self.all {
            self.forget_jobs(None)?;
            output::line(format_args!(
                "Erased everything, with {}.",
                passwords(store.forget_all()?)
            ))?;
        }
        for path in &self.paths {
            let (read, name) = (
                self.layout.read(std::slice::from_ref(path)),
                output::printable(&path.to_string_lossy()),
            );
            let erased = store.forget(path, read.as_ref().map_or(&[], |accounts| &accounts.ids))?;
            let jobs = self.forget_jobs(Some(path))?;
            match (erased, read) {
                (Some(erased), _) => output::line(format_args!(
                    "Erased all about {name}, with {}.",
                    passwords(erased)
                ))?,
                (None, _) if jobs > 0 => {}
                (None, Ok(_)) => output::line(format_args!("Nothing was stored about {name}."))?,
                (None, Err(error)) => bail!("{error}, and nothing is stored under that name"),
            }
        }
        Ok(Exit::Success)
    }

    fn forget_jobs(&self, file: Option<&Path>) -> Result<usize> {
        let jobs = Job::forget(&self.state.folder()?, file)?;
        if jobs > 0 {
            output::line(format_args!("Erased {}.", count(jobs, "sharded job", "sharded jobs")))?;
        }
        Ok(jobs)
    }
}
