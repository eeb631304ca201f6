use super::Exit;
use crate::flags;
use crate::output::{self, count, note};
use anyhow::{Context, Result};
use saltmine_engine::Credential;
use saltmine_engine::pot::{self, Program};
use std::collections::HashSet;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 every line was right, 1 some were refused, 2 error.")]
pub struct Import {
    /// Files of hash:password lines
    #[arg(required = true, value_name = "POTFILE")]
    paths: Vec<PathBuf>,
    /// Store the verdicts, but not the passwords
    #[arg(long)]
    no_store_passwords: bool,
    #[command(flatten)]
    state: flags::State,
}

impl Import {
    pub fn run(self) -> Result<Exit> {
        let (mut store, mut exit) = (self.state.open()?, Exit::Success);
        store.keeps_passwords = !self.no_store_passwords;
        for path in &self.paths {
            let name = output::printable(&path.to_string_lossy());
            let refuse = |line: usize, cause: &str| note(format_args!("{name}:{line}: {cause}"));
            let pot::Imported { added, known, refused } = pot::import(path, &mut store, refuse)?;
            output::line(format_args!(
                "{name}: {added} checked and stored, {known} known already, {refused} refused."
            ))?;
            if refused > 0 {
                exit = Exit::Findings;
            }
        }
        Ok(exit)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    John,
    Hashcat,
}

#[derive(clap::Args)]
pub struct Export {
    /// Only these files' hashes, spelled as they have them [default: all]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Whose pot file it is
    #[arg(long, default_value = "hashcat")]
    format: Format,
    /// Add the lines to this file, which is made private if it is new
    #[arg(long, short, value_name = "POTFILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    state: flags::State,
    #[command(flatten)]
    layout: flags::Layout,
}

impl Export {
    pub fn run(mut self) -> Result<Exit> {
        self.layout.keeps_text = true;
        let (lines, mut text) = (self.lines()?, Vec::new());
        let program = match self.format {
            Format::John => Program::John,
            Format::Hashcat => Program::Hashcat,
        };
        for (hash, password) in &lines {
            pot::write_line(&mut text, program, hash, password)?;
        }
        match &self.output {
            Some(path) => {
                let file = OpenOptions::new().append(true).create(true).mode(0o600).open(path);
                file.and_then(|mut file| file.write_all(&text))
                    .with_context(|| path.display().to_string())?;
            }
            None => io::stdout().write_all(&text)?,
        }
        note(format_args!("Exported {}.", count(lines.len(), "password", "passwords")));
        Ok(Exit::Success)
    }

    fn lines(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let store = self.state.open()?;
        if self.paths.is_empty() {
            return Ok(store.all_recovered()?);
        }
        let accounts = self.layout.read(&self.paths)?;
        let (known, mut seen) = (store.find(&accounts.ids)?, HashSet::new());
        let lines = accounts.list.iter().filter_map(|account| match &account.credential {
            Credential::Hash { target, text: Some(text) } if seen.insert(text) => {
                Some((text.to_string(), known[*target].clone()?.password))
            }
            _ => None,
        });
        Ok(lines.collect())
    }
}
