//! The peers on one core.

use crate::hashcat::Hashcat;
use crate::output_of;
use anyhow::{Context, Result, ensure};
use std::fmt;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum CpuPeer {
    Libxcrypt,
    /// With this format, whose own benchmark fixes cost and length.
    John(&'static str),
    /// The `argon2` program with these arguments, started anew for each password.
    Argon2(&'static str),
    /// With this mode, on one thread of PoCL.
    Hashcat(u32),
}

impl fmt::Display for CpuPeer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Libxcrypt => "libxcrypt",
            Self::John(_) => "John",
            Self::Argon2(_) => "argon2",
            Self::Hashcat(_) => "hashcat -O on PoCL",
        })
    }
}

impl CpuPeer {
    /// `hash` is one under `setting`, and `program` is hashcat.
    pub fn rate(self, (setting, hash): (&str, &str), length: usize, program: &Path) -> Result<f64> {
        match self {
            Self::Libxcrypt => repeat(length, |password| {
                xcrypt::crypt(password.as_bytes(), setting).map(drop).context("libxcrypt refused")
            }),
            Self::Hashcat(mode) => {
                Ok(Hashcat { program, mode, on_cpu: true }.mask_rate(hash, length)?.1)
            }
            Self::John(format) => john(format, false),
            Self::Argon2(arguments) => repeat(length, |password| argon2(arguments, password)),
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

/// John prints its figure for many salts first, and that for one last.
pub fn john(format: &str, has_many_salts: bool) -> Result<f64> {
    let arguments = ["--test=1".into(), format!("--format={format}")];
    let report = output_of(Command::new("john").args(arguments).env("OMP_NUM_THREADS", "1"))?;
    let unit = " c/s real";
    let around = if has_many_salts { report.split_once(unit) } else { report.rsplit_once(unit) };
    let figure = around.and_then(|(before, _)| before.split_whitespace().last());
    let figure = figure.with_context(|| format!("John printed no rate: {report}"))?;
    Ok(figure.replace('K', "e3").replace('M', "e6").parse()?)
}

fn argon2(arguments: &str, password: &str) -> Result<()> {
    let mut command = Command::new("argon2");
    command.args(arguments.split(' ')).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.spawn().context("running argon2")?;
    child.stdin.take().context("argon2 has no input")?.write_all(password.as_bytes())?;
    ensure!(child.wait()?.success(), "argon2 failed");
    Ok(())
}
