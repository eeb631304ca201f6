//! saltmine, through its command line.

use crate::job::{Guesses, Job};
use crate::output_of;
use crate::rate::Rate;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub struct Saltmine<'a> {
    pub program: &'a Path,
    pub device: &'a str,
    pub seconds: u64,
}

impl Saltmine<'_> {
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.program);
        command.args([name, "--json", "--device", self.device]);
        command.args((self.device == "cpu").then_some("--threads=1"));
        command
    }

    fn crack(&self, job: &Job<'_>) -> Command {
        let mut command = self.command("crack");
        command.args(["--scheme", job.case.name, "--time", &format!("{}s", self.seconds)]);
        match job.guesses {
            Guesses::Mask(length) => command.args(["--mask", &"?a".repeat(length)]),
            _ => command.arg("--wordlist").args(job.words_and_rules()),
        };
        command.arg(job.path("hashes"));
        command.env("SALTMINE_STATE", job.path("state"));
        command
    }

    pub fn rate(&self, job: &Job<'_>) -> Result<Rate> {
        match job.guesses {
            Guesses::Mask(length) if job.hashes.len() == 1 => {
                self.mask_rate(job, length).map(Rate::steady)
            }
            Guesses::Prefix => self.prefix_rate().map(Rate::steady),
            Guesses::OnLock => self.mask_rate(job, job.length()).map(Rate::steady),
            _ => {
                let (report, wall) = report_of(&mut self.crack(job))?;
                self.check_device(&report["devices"][0])?;
                let steady = figure(&report, "steady_rate")?;
                Ok(Rate {
                    whole: figure(&report, "hashes")? / wall,
                    steady: (report["end"] != "finished").then_some(steady),
                })
            }
        }
    }

    fn mask_rate(&self, job: &Job<'_>, length: usize) -> Result<f64> {
        let mut command = self.command("bench");
        command.args(["--scheme", job.case.name].into_iter().filter(|_| !job.case.is_locked));
        command.args(["--setting", &job.hashes[0]]);
        // It warms up for about as long again.
        command.args(["--time", &format!("{}ms", 500 * self.seconds)]);
        let (report, _) = report_of(command.args(["--length", &length.to_string()]))?;
        let measured = &report["benchmarks"][0];
        self.check_device(&measured["devices"][0]["device"])?;
        figure(measured, "hashes_per_second")
    }

    fn check_device(&self, used: &Value) -> Result<()> {
        let used = used.as_str().unwrap_or("nothing");
        ensure!(used.starts_with(self.device), "it ran on {used}, not on {}", self.device);
        Ok(())
    }

    /// The rate of a search for a tripcode's prefix, with its start.
    fn prefix_rate(&self) -> Result<f64> {
        let (report, _) =
            report_of(self.command("trip").args(["^saltmine", "--count=1000", "--time=5s"]))?;
        Ok(figure(&report, "hashes")? / figure(&report, "seconds")?)
    }

    /// The seconds of a whole job, with kernels cached in that folder.
    pub fn time(&self, job: &Job<'_>, cache: &Path) -> Result<f64> {
        let mut command = Self { seconds: 600, ..*self }.crack(job);
        // NVIDIA's driver has a cache of its own, without which OpenCL compiles at each start.
        command.env("SALTMINE_CACHE", cache).env("CUDA_CACHE_PATH", cache.join("driver"));
        report_of(&mut command).map(|(_, wall)| wall)
    }

    /// What it calls the device.
    pub fn hardware(&self) -> Result<String> {
        let (report, _) = report_of(Command::new(self.program).args(["devices", "--json"]))?;
        let is_ours = |entry: &&Value| {
            entry["device"].as_str().is_some_and(|name| name.starts_with(self.device))
        };
        let entry = report["devices"].as_array().into_iter().flatten().find(is_ours);
        Ok(entry
            .and_then(|entry| entry["name"].as_str())
            .context("there is no such device")?
            .into())
    }
}

/// What it printed, and its wall time.
fn report_of(command: &mut Command) -> Result<(Value, f64)> {
    let (start, output) = (Instant::now(), output_of(command)?);
    Ok((serde_json::from_str(&output)?, start.elapsed().as_secs_f64()))
}

fn figure(report: &Value, name: &str) -> Result<f64> {
    report[name].as_f64().with_context(|| format!("saltmine printed no {name}"))
}
