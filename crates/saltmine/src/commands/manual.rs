use super::Exit;
use super::Saltmine;
use anyhow::{Context, Result};
use clap::CommandFactory;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Saltmine::command(), "saltmine", &mut script);
        std::io::stdout().write_all(&script)?;
        Ok(Exit::Success)
    }
}

#[derive(clap::Args)]
pub struct Pages {
    /// Such as ~/.local/share/man/man1
    folder: PathBuf,
}

impl Pages {
    pub fn run(self) -> Result<Exit> {
        std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Saltmine::command(), &self.folder))
            .with_context(|| self.folder.display().to_string())?;
        Ok(Exit::Success)
    }
}
