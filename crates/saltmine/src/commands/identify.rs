use super::Exit;
use crate::output;
use crate::recovered::Identity;
use anyhow::Result;
use saltmine_engine::{Account, Accounts, Credential};
use saltmine_schemes::{Hash, Unreadable};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 every hash can be tested, 1 some cannot, 2 error.")]
pub struct Identify {
    /// Files of hashes, or hashes themselves
    #[arg(required = true, value_name = "FILE|HASH")]
    inputs: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    note: Option<&'a str>,
}

fn note(account: &Account) -> Option<&str> {
    match &account.credential {
        Credential::Hash { .. } => account.warning.as_deref(),
        Credential::Empty => Some("no password is needed"),
        Credential::NoHash => Some("no hash"),
        Credential::Untestable(cause) => Some(cause),
    }
}

impl Identify {
    pub fn run(self) -> Result<Exit> {
        let mut accounts = Accounts::default();
        for input in self.inputs {
            match File::open(&input) {
                Ok(file) => accounts.read_from(file, Path::new(&input))?,
                Err(error) if matches!(Hash::parse(&input), Err(Unreadable::Unknown)) => {
                    anyhow::bail!("{input}: {error}, and it is not a known kind of hash");
                }
                Err(_) => accounts.read_from(io::Cursor::new(input), Path::new("argument"))?,
            }
        }
        if self.json {
            let entry =
                |account| Entry { identity: Identity::of(account, &accounts), note: note(account) };
            output::json(&BTreeMap::from([(
                "accounts",
                accounts.list.iter().map(entry).collect::<Vec<_>>(),
            )]))?;
        } else {
            let row = |account: &Account| {
                let hash = account.target().map(|target| &accounts.hashes[target]);
                [
                    account.place(),
                    String::from_utf8_lossy(account.name.as_deref().unwrap_or_default()).into(),
                    hash.map_or("", |hash| hash.scheme.about().name).into(),
                    if account.locked { "yes" } else { "" }.into(),
                    note(account).unwrap_or_default().into(),
                ]
            };
            output::table(
                ["WHERE", "ACCOUNT", "SCHEME", "LOCKED", "NOTE"],
                accounts.list.iter().map(row),
            )?;
        }
        let is_untestable =
            |account: &Account| matches!(account.credential, Credential::Untestable(_));
        Ok(if accounts.list.iter().any(is_untestable) { Exit::Findings } else { Exit::Success })
    }
}
