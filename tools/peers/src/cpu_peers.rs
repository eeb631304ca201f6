//! The peers on one core, besides hashcat. Each gives its own best case, unless John has to read a list.

use crate::job::{Guesses, Job};
use crate::output_of;
use anyhow::{Context, Result, ensure};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum CpuPeer {
    Libxcrypt,
    /// Its own benchmark, which fixes cost and length.
    John,
    /// The `argon2` program with this flag, started anew for each password.
    Argon2(&'static str),
}

impl CpuPeer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Libxcrypt => "libxcrypt",
            Self::John => "John",
            Self::Argon2(_) => "argon2",
        }
    }

    pub fn rate(self, job: &Job<'_>) -> Result<f64> {
        match self {
            Self::Libxcrypt => repeat(job.length(), |password| {
                xcrypt::crypt(password.as_bytes(), &job.hashes[0])
                    .map(drop)
                    .context("libxcrypt refused")
            }),
            Self::John if job.case.is_bound_by_reading() && job.path("words").exists() => {
                john_on_list(job)
            }
            Self::John => {
                let has_many = job.hashes.len() > 1;
                let rate = john(job.case.name.trim_end_matches("-half"), has_many)?;
                // Each step of bcrypt's cost halves the rate.
                Ok(match job.case.costs {
                    [Some(own), Some(other)] if has_many => rate / f64::from(1 << (other - own)),
                    _ => rate,
                })
            }
            Self::Argon2(kind) => repeat(job.length(), |password| argon2(kind, password)),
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
fn john(format: &str, has_many_salts: bool) -> Result<f64> {
    let arguments = ["--test=1".into(), format!("--format={format}")];
    let report = output_of(Command::new("john").args(arguments).env("OMP_NUM_THREADS", "1"))?;
    let unit = " c/s real";
    let around = if has_many_salts { report.split_once(unit) } else { report.rsplit_once(unit) };
    figure_before(around, &report)
}

fn figure_before(around: Option<(&str, &str)>, report: &str) -> Result<f64> {
    let figure = around.and_then(|(before, _)| before.split_whitespace().last());
    let figure = figure.with_context(|| format!("John printed no rate: {report}"))?;
    Ok(figure.replace('K', "e3").replace('M', "e6").parse()?)
}

/// The guesses a second, as John counts them at the end of the job.
fn john_on_list(job: &Job<'_>) -> Result<f64> {
    let option = |name: &str, file: &str| format!("--{name}={}", job.path(file).display());
    let mut command = Command::new("john");
    command.arg(format!("--format={}", job.case.name.trim_end_matches("-half")));
    command.args([option("wordlist", "words"), option("session", "john")]);
    command.args(matches!(job.guesses, Guesses::JohnsRules(_)).then_some("--rules"));
    let marker = if job.case.name == "lm-half" { "$LM$" } else { "" };
    std::fs::write(job.path("for-john"), format!("{marker}{}\n", job.hashes[0]))?;
    let output = command
        .arg(job.path("for-john"))
        .env("OMP_NUM_THREADS", "1")
        .output()
        .context("running John")?;
    let report = String::from_utf8_lossy(&output.stderr);
    figure_before(report.rsplit_once("p/s"), &report)
}

fn argon2(kind: &str, password: &str) -> Result<()> {
    let mut command = Command::new("argon2");
    command.args(["saltsalt", kind, "-k", "65536", "-t", "3", "-p", "1", "-r"]);
    command.stdin(Stdio::piped()).stdout(Stdio::null());
    let mut child = command.spawn().context("running argon2")?;
    child.stdin.take().context("argon2 has no input")?.write_all(password.as_bytes())?;
    ensure!(child.wait()?.success(), "argon2 failed");
    Ok(())
}
