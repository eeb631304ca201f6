//! Flags that several commands share.

mod attack;
mod guesses;
mod knowledge;
mod shard;

pub use attack::{AttackFlags, Lists};
pub use guesses::{Encodings, Hints};
pub use knowledge::KnowledgeFlags;
pub use shard::Share;

use anyhow::{Context, Result};
use clap::Args;
use directories::ProjectDirs;
use saltmine_devices::gpu::Api;
use saltmine_devices::{Choice, Options};
use saltmine_engine::{Accounts, ReadOptions, Setup, Store, Wrapper};
use saltmine_formats::{SCHEMES, Scheme};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// What [`main`](crate::main) was given.
pub static WRAPPER: OnceLock<Option<Arc<dyn Wrapper>>> = OnceLock::new();

pub fn scheme(name: &str) -> Result<&'static Scheme> {
    if name.contains('(') {
        return Ok(saltmine_formats::construction::parse(name)?);
    } else if let Some(refusal) = saltmine_formats::out_of_scope(name) {
        return Err(refusal.into());
    }
    saltmine_formats::named(name).with_context(|| {
        let names: Vec<&str> = SCHEMES.iter().map(|scheme| scheme.name).collect();
        format!(
            "the schemes are {}, or an expression such as 'sha256(salt.password)'",
            names.join(", ")
        )
    })
}

pub fn duration(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
    time.context("expected a time with its unit, such as 20s, 10m or 2h")
}

fn user_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "saltmine")
}

#[derive(Args, Clone)]
pub struct State {
    /// Folder for results and progress [default: the user's data folder]
    #[arg(long = "state", value_name = "DIR", env = "SALTMINE_STATE")]
    pub folder: Option<PathBuf>,
}

impl State {
    pub fn folder(&self) -> Result<PathBuf> {
        let folder = self.folder.clone().or_else(|| Some(user_folders()?.data_dir().to_owned()));
        Ok(std::path::absolute(folder.context("there is no home folder; give --state")?)?)
    }

    pub fn open(&self) -> Result<Store> {
        Ok(Store::open(&self.folder()?)?)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading accounts")]
pub struct Layout {
    /// Take only hashes of this scheme, and vouch that bare digests are its own. hashcat's mode numbers and
    /// John's format names serve too, and so does an expression such as 'sha256(salt.password)'
    #[arg(long, value_name = "NAME", value_parser = scheme)]
    scheme: Option<&'static Scheme>,
    /// In a table, the heading of the hashes, if it is not a usual one
    #[arg(long, value_name = "HEADING")]
    hash_column: Option<String>,
    /// In a table, the heading of the accounts' names
    #[arg(long, value_name = "HEADING")]
    name_column: Option<String>,
    /// In a table, the heading of the salts
    #[arg(long, value_name = "HEADING")]
    salt_column: Option<String>,
    /// A test account's password, which settles how its table was hashed. With only NAME, it is asked for
    #[arg(long, value_name = "NAME:PASSWORD")]
    known: Vec<String>,
    #[command(flatten)]
    locks: Locks,
    #[arg(skip)]
    pub keeps_text: bool,
}

/// Whether `files` hold some hundred thousand accounts.
pub fn are_large(files: &[PathBuf]) -> bool {
    files.iter().filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>() > 32 << 20
}

impl Layout {
    pub fn read(&self, files: &[PathBuf]) -> Result<Accounts> {
        if are_large(files) {
            saltmine_system::process::return_large_blocks();
        }
        let options = ReadOptions {
            only: self.scheme,
            hash_column: self.hash_column.clone(),
            name_column: self.name_column.clone(),
            salt_column: self.salt_column.clone(),
            keeps_text: self.keeps_text,
            ..self.locks.options()?
        };
        self.settle(Accounts::read(files, options)?)
    }

    /// `accounts` after what `--known` says of them.
    pub fn settle(&self, mut accounts: Accounts) -> Result<Accounts> {
        let mut given = self.known.iter().filter(|known| *known != crate::arguments::PLACEHOLDER);
        given.try_for_each(|known| crate::known::settle(&mut accounts, known)).map(|()| accounts)
    }
}

#[derive(Args)]
pub struct Locks {
    /// The key file that a KeePass vault needs beside its password
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Of a PDF, search for the owner's password, which lifts its restrictions
    #[arg(long)]
    owner_password: bool,
}

impl Locks {
    pub fn options(&self) -> Result<ReadOptions> {
        if let Some(path) = &self.key_file {
            let metadata = std::fs::File::open(path).and_then(|file| file.metadata());
            let is_file = metadata.with_context(|| path.display().to_string())?.is_file();
            anyhow::ensure!(is_file, "{}: a key file must be a regular file", path.display());
        }
        Ok(ReadOptions {
            key_file: self.key_file.clone(),
            wants_owner: self.owner_password,
            ..ReadOptions::default()
        })
    }
}

#[derive(Args)]
pub struct Files {
    /// Exports of accounts, such as shadow, LDIF, CSV, SQL or a configuration; lists of hashes; locked archives, documents, vaults, disks and keys; folders; or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub state: State,
    #[command(flatten)]
    pub layout: Layout,
}

impl Files {
    /// Fails if standard input is named twice among them and the `lists` of words.
    pub fn check_input<'a>(&'a self, lists: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let from_input = lists.into_iter().chain(&self.paths).filter(|path| *path == "-");
        anyhow::ensure!(
            from_input.count() <= 1,
            "standard input can be only one of the lists and files"
        );
        Ok(())
    }

    pub fn read(&self) -> Result<Accounts> {
        self.layout.read(&self.paths)
    }

    pub fn open(&self) -> Result<(Accounts, Store)> {
        Ok((self.read()?, self.state.open()?))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Devices")]
pub struct Devices {
    /// auto, cpu, cuda[:N] or opencl[:N]; may be repeated [default: auto]
    #[arg(long = "device", value_name = "DEVICE")]
    pub choices: Vec<Choice>,
    /// CPU threads that hash [default: one for each core that no GPU needs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Folder for compiled kernels and tunings [default: the user's cache folder]
    #[arg(long, value_name = "DIR", env = "SALTMINE_CACHE")]
    cache: Option<PathBuf>,
}

impl Devices {
    /// Takes over whatever `other` gives.
    pub fn replace_with(&mut self, other: Self) {
        if !other.choices.is_empty() {
            self.choices = other.choices;
        }
        self.threads = other.threads.or(self.threads);
        self.cache = other.cache.or(self.cache.take());
    }

    /// Starts CUDA, if they may need it, while the caller reads its files. That takes a tenth of a second.
    pub fn wake(&self) {
        let may_be_cuda =
            |choice: &Choice| !matches!(choice, Choice::Cpu | Choice::Gpu(Api::OpenCl, _));
        if self.choices.is_empty() || self.choices.iter().any(may_be_cuda) {
            std::thread::spawn(|| _ = Api::Cuda.list());
        }
    }

    /// Leaves the CPU out of `auto`, for measuring cards by themselves.
    pub fn prefer_cards(&mut self) {
        if matches!(self.choices[..], [] | [Choice::Auto]) {
            self.choices = vec![Choice::Cards];
        }
    }

    pub fn options(&self) -> Options {
        Options {
            threads: self.threads.and_then(|threads| NonZero::new(threads.into())),
            cache: self.cache.clone().or_else(|| Some(user_folders()?.cache_dir().to_owned())),
            ..Options::default()
        }
    }

    pub fn setup(&self, time: Option<Duration>) -> Setup {
        let wrapper = WRAPPER.get().cloned().flatten();
        Setup {
            devices: self.choices.clone(),
            options: self.options(),
            time,
            wrapper,
            ..Setup::default()
        }
    }
}

#[derive(Args)]
pub struct Schemes {
    /// Only this scheme; may be repeated
    #[arg(long = "scheme", value_name = "NAME", value_parser = scheme)]
    named: Vec<&'static Scheme>,
}

impl Schemes {
    /// The scheme, if just one was named.
    pub fn only(&self) -> Option<&'static Scheme> {
        if let [only] = self.named[..] { Some(only) } else { None }
    }

    /// Whether any was named.
    pub fn are_named(&self) -> bool {
        !self.named.is_empty()
    }

    pub fn list(&self) -> &[&'static Scheme] {
        if self.named.is_empty() { SCHEMES } else { &self.named }
    }
}
