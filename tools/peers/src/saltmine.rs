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
        command.args([name, "--json", "--device", self.device, "--scheme", self.scheme]);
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

    /// The report and the wall time of the job's second run. A core is given only 5 seconds.
    pub fn whole_job(&self, job: &Job) -> Result<(Value, f64)> {
        let mut command = self.command("crack");
        command.arg(job.path("hashes")).arg("--wordlist").arg(job.path("words"));
        command.args(job.rule_arguments()).arg("--state").arg(job.path("state"));
        if self.device == "cpu" {
            command.args(["--time", "5s"]);
        } else {
            output_of(&mut command)?;
        }
        let start = Instant::now();
        Ok((serde_json::from_str(&output_of(&mut command)?)?, start.elapsed().as_secs_f64()))
    }

    /// The rate over the wall time, and over the time after the files were read.
    pub fn job_rates(&self, job: &Job) -> Result<[f64; 2]> {
        let (report, wall) = self.whole_job(job)?;
        let figure =
            |name: &str| report[name].as_f64().with_context(|| format!("crack printed no {name}"));
        Ok([figure("hashes")? / wall, figure("hashes")? / figure("seconds")?])
    }
}
