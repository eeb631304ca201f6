use super::Exit;
use crate::output::{self, count, note};
use crate::recovered::{self, Opened};
use crate::{destination, flags};
use anyhow::Result;
use saltmine_engine::pot::{self, Program};
use saltmine_engine::{Keeping, Recovery, Store};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use zeroize::Zeroizing;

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
        store.keeping = if self.no_store_passwords { Keeping::Verdicts } else { Keeping::Readable };
        for path in &self.paths {
            let name = output::printable(&path.to_string_lossy()).into_owned();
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
    /// Only these files' hashes, spelled as they have them [default: all that are stored readably]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Whose pot file it is
    #[arg(long, default_value = "hashcat")]
    format: Format,
    /// Add the lines to this file, which is made private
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
        let store = self.state.open()?;
        let lines = if self.paths.is_empty() { store.readable()? } else { self.of_files(&store)? };
        let program = match self.format {
            Format::John => Program::John,
            Format::Hashcat => Program::Hashcat,
        };
        // With room for all, it leaves no copy behind as it grows.
        let room =
            lines.iter().map(|(hash, found)| hash.len() + 2 * found.password.len() + 24).sum();
        let mut text = Zeroizing::new(Vec::with_capacity(room));
        for (hash, recovery) in &lines {
            pot::write_line(&mut *text, program, hash, &recovery.password)?;
        }
        match &self.output {
            Some(path) => {
                destination::append(path, &[store.files()?, self.paths.clone()].concat(), &text)?
            }
            None => io::stdout().write_all(&text)?,
        }
        note(format_args!("Exported {}.", count(lines.len(), "password", "passwords")));
        if let (sealed @ 1.., []) = (store.sealed_count()?, &self.paths[..]) {
            let sealed = count(
                sealed,
                "more is sealed under its hash",
                "more are sealed under their hashes",
            );
            note(format_args!("{sealed}; name the audited files to export those."));
        }
        Ok(Exit::Success)
    }

    fn of_files(&self, store: &Store) -> Result<Vec<(String, Recovery)>> {
        let accounts = self.layout.read(&self.paths)?;
        let (known, mut seen) = (store.find(&accounts.hashes)?, HashSet::new());
        let line = |Opened { account, target, recovery }: Opened<'_>| {
            let text = account.text()?;
            let hash = &accounts.hashes[target];
            // A bare digest's text lacks its salt, or has a field that was none.
            let is_whole =
                account.targets().len() == 1 || hash.setting.salt.is_empty() && !text.contains(':');
            let text = if is_whole { text.to_string() } else { hash.to_string() };
            seen.insert(text.clone()).then(|| (text, recovery.clone()))
        };
        Ok(recovered::list(&accounts, |target| known[target].as_ref())
            .into_iter()
            .filter_map(line)
            .collect())
    }
}
