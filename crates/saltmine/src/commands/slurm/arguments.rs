//! Shares out the command line: the report's flags go to the merge, and the rest to the shards.

use crate::arguments::{Word, flag, words};
use crate::commands::Saltmine;
use crate::report;
use clap::{Args, Command, CommandFactory};
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// Each flag is one word, so that no value can pass for another flag.
pub struct Arguments {
    pub command: OsString,
    pub for_shards: Vec<OsString>,
    pub for_merge: Vec<OsString>,
    pub files: Vec<OsString>,
}

impl Arguments {
    pub fn of_this_process(state: &Path) -> Self {
        let matches = Saltmine::command().get_matches();
        let inner = matches.subcommand().and_then(|(_, slurm)| slurm.subcommand());
        let (name, matches) = inner.expect("`slurm` and its command were parsed before");
        let reporting = report::Flags::augment_args(Command::new(""));
        let (for_shards, for_merge) = (Vec::new(), vec![flag("state", state)]);
        let mut all = Self { command: name.into(), for_shards, for_merge, files: Vec::new() };
        for Word { id, text, is_file } in words(name, matches) {
            match reporting.get_arguments().any(|other| *other.get_id() == *id) {
                _ if is_file => all.files.push(text),
                true => all.for_merge.push(text),
                false => all.for_shards.push(text),
            }
        }
        all.set("state", state);
        all
    }

    /// Gives the shards this flag, in place of any that they had.
    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        let start = flag(name, "");
        self.for_shards
            .retain(|word| !word.as_encoded_bytes().starts_with(start.as_encoded_bytes()));
        self.for_shards.push(flag(name, value));
    }

    /// The command for all shards at once.
    pub fn whole(&self) -> Vec<OsString> {
        [std::slice::from_ref(&self.command), &self.for_shards, &["--".into()], &self.files]
            .concat()
    }
}
