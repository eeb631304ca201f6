use super::Exit;
use crate::output;
use crate::recovered::Identity;
use anyhow::Result;
use saltmine_engine::{Account, Accounts, Credential, Doubt, Kind, ReadOptions};
use saltmine_formats::{Hash, Unreadable};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 every hash can be tested, 1 some cannot, 2 error.")]
pub struct Identify {
    /// Files of hashes, hashes themselves, or locked files, whose hashes are printed a line each
    #[arg(required = true, value_name = "FILE|HASH")]
    inputs: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    locks: crate::flags::Locks,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hash: Option<&'a str>,
}

/// What stands for a locked file's password on another machine.
fn archive_hash(account: &Account) -> Option<&str> {
    account.text().filter(|_| account.kind == Kind::Archive)
}

fn note(account: &Account) -> Option<&str> {
    match &account.credential {
        Credential::Hash { .. } => account.doubt().map(Doubt::cause).or(account.warning()),
        Credential::NoHash => account.warning().or(Some("no hash")),
        other => other.cause(),
    }
}

impl Identify {
    pub fn run(self) -> Result<Exit> {
        let mut accounts = Accounts::new(ReadOptions { keeps_text: true, ..self.locks.options()? });
        for input in self.inputs {
            match fs::metadata(&input) {
                Ok(_) => accounts.read_file(Path::new(&input))?,
                Err(_) if input == "-" => accounts.read_file(Path::new(&input))?,
                Err(error) if matches!(Hash::parse(&input), Err(Unreadable::Unknown)) => {
                    anyhow::bail!("{input}: {error}, and it is not a known kind of hash");
                }
                Err(_) => accounts.read_from(io::Cursor::new(input), Path::new("argument"))?,
            }
        }
        if self.json {
            let entry = |account| Entry {
                identity: Identity::untried(account, &accounts),
                note: note(account),
                hash: archive_hash(account),
            };
            output::json(&BTreeMap::from([(
                "accounts",
                accounts.list.iter().map(entry).collect::<Vec<_>>(),
            )]))?;
        } else {
            let row = |account: &Account| {
                let identity = Identity::untried(account, &accounts);
                [
                    account.place(),
                    identity.short_name().into(),
                    identity.scheme.unwrap_or_default().into(),
                    if account.locked { "yes" } else { "" }.into(),
                    note(account).unwrap_or_default().into(),
                ]
            };
            let (archived, others): (Vec<&Account>, _) =
                accounts.list.iter().partition(|account| account.kind == Kind::Archive);
            if !others.is_empty() {
                output::table(
                    ["WHERE", "ACCOUNT", "SCHEME", "LOCKED", "NOTE"],
                    others.into_iter().map(row),
                )?;
            }
            // Only the hashes go to standard output, so that it can be saved as a file of them.
            for account in archived {
                let [_, name, scheme, _, note] = row(account);
                let hash = account.target().map(|target| &accounts.hashes[target]);
                let about_line = match (hash, archive_hash(account)) {
                    (Some(_), None) => "no line can stand for it, so move the file itself",
                    (Some(hash), _) => hash.scheme.extras.line_holds,
                    (None, _) => "",
                };
                let facts =
                    [&scheme[..], &note, about_line].into_iter().filter(|fact| !fact.is_empty());
                output::note(format_args!(
                    "{}: {}",
                    output::printable(&name),
                    Vec::from_iter(facts).join("; ")
                ));
                archive_hash(account).map(output::line).transpose()?;
            }
        }
        let is_untestable =
            |account: &Account| matches!(account.credential, Credential::Untestable(_));
        Ok(if accounts.list.iter().any(is_untestable) { Exit::Findings } else { Exit::Success })
    }
}
