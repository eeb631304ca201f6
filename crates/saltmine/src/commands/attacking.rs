//! The two commands that make guesses, and that can so be resumed, sharded and merged.

use super::Saltmine;
use super::audit::Audit;
use super::crack::Crack;
use super::{Command, Exit};
use crate::flags;
use crate::invocation::Invocation;
use anyhow::{Result, bail};
use clap::Parser;
use saltmine_engine::Keeping;
use std::ffi::OsString;
use std::time::Duration;

#[derive(clap::Subcommand)]
pub enum Attacking {
    /// Find the weak passwords in some files, within a time budget
    Audit(Audit),
    /// Try a wordlist, rules or a mask, and print the passwords recovered
    Crack(Crack),
}

/// The flags that both have.
pub struct Common<'a> {
    pub files: &'a mut flags::Files,
    pub devices: &'a mut flags::Devices,
    pub share: &'a mut flags::Share,
    pub time: &'a mut Option<Duration>,
    pub json: &'a mut bool,
}

impl Attacking {
    /// The command that had these `arguments`.
    pub fn read(arguments: &[OsString]) -> Result<Self> {
        match Saltmine::try_parse_from([&"saltmine".into()].into_iter().chain(arguments))?.command {
            Command::Attacking(command) => Ok(command),
            _ => bail!("the stored command is neither an audit nor a crack"),
        }
    }

    pub fn keeping(&self) -> Keeping {
        match self {
            Self::Audit(command) => command.keeping(),
            Self::Crack(command) => command.keeping(),
        }
    }

    pub fn common(&mut self) -> Common<'_> {
        match self {
            Self::Audit(Audit { files, devices, share, time, report, .. }) => {
                Common { files, devices, share, time, json: &mut report.json }
            }
            Self::Crack(Crack { files, devices, share, time, json, .. }) => {
                Common { files, devices, share, time, json }
            }
        }
    }

    pub fn run(self, invocation: Invocation) -> Result<Exit> {
        match self {
            Self::Audit(command) => command.run(invocation),
            Self::Crack(command) => command.run(invocation),
        }
    }
}
