//! The peers on one core.

use crate::output_of;
use anyhow::{Context, Result};
use std::fmt;
use std::process::Command;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum CpuPeer {
    Libxcrypt,
    /// With this format, whose own benchmark fixes cost and length.
    John(&'static str),
}

impl fmt::Display for CpuPeer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Libxcrypt => "libxcrypt",
            Self::John(_) => "John",
        })
    }
}

impl CpuPeer {
    pub fn rate(self, setting: &str, length: usize) -> Result<f64> {
        match self {
            Self::Libxcrypt => repeat(length, |password| {
                xcrypt::crypt(password.as_bytes(), setting).map(drop).context("libxcrypt refused")
            }),
            Self::John(format) => john(format),
        }
    }
}

/// The rate at which `hash` takes distinct passwords.
fn repeat(length: usize, mut hash: impl FnMut(&str) -> Result<()>) -> Result<f64> {
    let (start, mut count) = (Instant::now(), 0u32);
    while start.elapsed() < Duration::from_secs(1) {
        hash(&format!("{count:0length$}"))?;
        count += 1;
    }
    Ok(f64::from(count) / start.elapsed().as_secs_f64())
}

/// The last figure that John prints is the one for a single salt.
fn john(format: &str) -> Result<f64> {
    let arguments = ["--test=1".into(), format!("--format={format}")];
    let report = output_of(Command::new("john").args(arguments).env("OMP_NUM_THREADS", "1"))?;
    let figure =
        report.rsplit_once(" c/s real").and_then(|(before, _)| before.split_whitespace().last());
    let figure = figure.with_context(|| format!("John printed no rate: {report}"))?;
    Ok(figure.replace('K', "e3").replace('M', "e6").parse()?)
}
