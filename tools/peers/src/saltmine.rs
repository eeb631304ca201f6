//! saltmine, through its command line.

use crate::job::Job;
use crate::output_of;
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub struct Saltmine<'a> {
    pub program: &'a Path,
    pub device: &'a str,
    pub scheme: &'a str,
}

impl Saltmine<'_> {
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.program);
        command.args([name, "--json", "--device", self.device]);
        command.args(
            if name == "trip" { None } else { Some(["--scheme", self.scheme]) }.iter().flatten(),
        );
        if self.device == "cpu" {
            command.args(["--threads", "1"]);
        }
        command
    }

    /// A hash under `setting` that no benchmark's guess opens.
    pub fn hash(&self, setting: &str) -> Result<String> {
        let mut command = Command::new(self.program);
        Ok(output_of(command.args(["hash", "\x01 no guess"]).args([
            "--scheme",
            self.scheme,
            "--setting",
            setting,
        ]))?
        .trim()
        .into())
    }

    pub fn mask_rate(&self, setting: &str, length: usize) -> Result<f64> {
        let mut command = self.command("bench");
        command.args(["--setting", &self.hash(setting)?, "--length", &length.to_string()]);
        command.args(["--time", if self.device == "cpu" { "1s" } else { "2s" }]);
        let report: Value = serde_json::from_str(&output_of(&mut command)?)?;
        let measured = &report["benchmarks"][0];
        let device = measured["devices"][0]["device"].as_str().unwrap_or_default();
        anyhow::ensure!(
            device.starts_with(self.device),
            "it ran on {device}, not on {}",
            self.device
        );
        measured["hashes_per_second"].as_f64().context("bench printed no rate")
    }

    /// The rate of a search for a tripcode's prefix, with its start.
    pub fn prefix_rate(&self) -> Result<f64> {
        let mut command = self.command("trip");
        let report: Value = serde_json::from_str(&output_of(command.args([
            "^saltmine",
            "--count",
            "1000",
            "--time",
            "5s",
        ]))?)?;
        Ok(figure(&report, "hashes")? / figure(&report, "seconds")?)
    }

    /// The report and the wall time of the job, after a short run that leaves its kernels cached. A core
    /// is given only 5 seconds.
    pub fn whole_job(&self, job: &Job) -> Result<(Value, f64)> {
        let crack = |time: &str| {
            let mut command = self.command("crack");
            command.arg(job.path("hashes")).arg("--wordlist").arg(job.path("words"));
            command.args(job.rule_arguments()).arg("--state").arg(job.path("state"));
            output_of(command.args(["--time", time]))
        };
        if self.device != "cpu" {
            crack("6s")?;
        }
        let start = Instant::now();
        let report = crack(if self.device == "cpu" { "5s" } else { "1h" })?;
        Ok((serde_json::from_str(&report)?, start.elapsed().as_secs_f64()))
    }

    /// The rate over the wall time, and over the time after the files were read.
    pub fn job_rates(&self, job: &Job) -> Result<[f64; 2]> {
        let (report, wall) = self.whole_job(job)?;
        let hashes = figure(&report, "hashes")?;
        Ok([hashes / wall, hashes / figure(&report, "seconds")?])
    }
}

fn figure(report: &Value, name: &str) -> Result<f64> {
    report[name].as_f64().with_context(|| format!("saltmine printed no {name}"))
}
