//! Flags that several commands share.

use anyhow::{Context, Result};
use clap::Args;
use directories::ProjectDirs;
use saltmine_devices::{Choice, Options};
use saltmine_engine::{Accounts, Setup, Store};
use saltmine_schemes::{SCHEMES, Scheme};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

pub fn scheme(name: &str) -> Result<&'static dyn Scheme, String> {
    saltmine_schemes::named(name).ok_or_else(|| {
        let names: Vec<&str> = SCHEMES.iter().map(|scheme| scheme.about().name).collect();
        format!("the schemes are {}", names.join(", "))
    })
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "expected a time with its unit, such as 20s, 10m or 2h".into())
}

fn user_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "saltmine")
}

#[derive(Args)]
pub struct Files {
    /// shadow, passwd or htpasswd files, or lists of user:hash or bare hashes
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take only hashes of this scheme
    #[arg(long, value_name = "NAME", value_parser = scheme)]
    scheme: Option<&'static dyn Scheme>,
    /// Folder for recovered passwords [default: the user's data folder]
    #[arg(long, value_name = "DIR", env = "SALTMINE_STATE")]
    state: Option<PathBuf>,
}

impl Files {
    pub fn open(&self) -> Result<(Accounts, Store)> {
        let accounts = Accounts::read(&self.files, self.scheme)?;
        let folder = self.state.clone().or_else(|| Some(user_folders()?.data_dir().to_owned()));
        let store = Store::open(&folder.context("there is no home folder; give --state")?)?;
        Ok((accounts, store))
    }
}

#[derive(Args)]
pub struct Devices {
    /// auto, cpu, cuda[:N] or opencl[:N]; may be repeated
    #[arg(long = "device", value_name = "DEVICE", default_value = "auto")]
    pub choices: Vec<Choice>,
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Folder for compiled kernels and tunings [default: the user's cache folder]
    #[arg(long, value_name = "DIR", env = "SALTMINE_CACHE")]
    cache: Option<PathBuf>,
}

impl Devices {
    pub fn options(&self) -> Options {
        Options {
            threads: self.threads.and_then(|threads| NonZero::new(threads.into())),
            cache: self.cache.clone().or_else(|| Some(user_folders()?.cache_dir().to_owned())),
            ..Options::default()
        }
    }

    pub fn setup(&self, time: Option<Duration>) -> Setup {
        Setup { devices: self.choices.clone(), options: self.options(), time, ..Setup::default() }
    }
}

#[derive(Args)]
pub struct Schemes {
    /// Only this scheme; may be repeated
    #[arg(long = "scheme", value_name = "NAME", value_parser = scheme)]
    named: Vec<&'static dyn Scheme>,
}

impl Schemes {
    pub fn list(&self) -> &[&'static dyn Scheme] {
        if self.named.is_empty() { SCHEMES } else { &self.named }
    }
}
