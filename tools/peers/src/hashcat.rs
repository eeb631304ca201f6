//! hashcat on CUDA or on one thread of PoCL, with `-w 4`, and `-O` wherever that allows the length.

use crate::job::Job;
use crate::{Figure, output_of};
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// The longest password that the optimised crypt kernels take.
const OPTIMISED_LENGTH: usize = 15;
const MASK_SECONDS: u32 = 5;
const JOB_SECONDS: u32 = 15;

pub struct Hashcat<'a> {
    pub program: &'a Path,
    pub mode: u32,
    pub on_cpu: bool,
}

impl Hashcat<'_> {
    fn command(&self, job: &Job, seconds: u32, is_optimised: bool) -> Command {
        let mut command = Command::new(self.program);
        if self.on_cpu {
            command.args(["--backend-ignore-cuda", "-D", "1"]).env("POCL_MAX_PTHREAD_COUNT", "1");
        } else {
            command.arg("--backend-ignore-opencl");
        }
        command.args(["--hwmon-disable", "--potfile-disable"]);
        command.args(["--restore-disable", "--logfile-disable", "--status", "--status-json"]);
        command.args(["-w", "4", "-m", &self.mode.to_string(), "--runtime", &seconds.to_string()]);
        command.args(is_optimised.then_some("-O")).arg(job.path("hashes"));
        command
    }

    pub fn mask_rate(&self, hash: &str, length: usize) -> Result<Figure> {
        let (job, is_optimised) = (Job::of_hashes(&[hash.into()], 0)?, length <= OPTIMISED_LENGTH);
        let mask = "?a".repeat(7) + &"x".repeat(length - 7);
        let status =
            last_status(self.command(&job, MASK_SECONDS, is_optimised).args(["-a", "3", &mask]))?;
        Ok((if is_optimised { "hashcat -O" } else { "hashcat" }.into(), speed(&status)?))
    }

    /// Its steady rate early in the job, which leaves out its start and so favours it.
    pub fn job_rate(&self, job: &Job) -> Result<Figure> {
        let status = last_status(
            self.command(job, JOB_SECONDS, true).arg(job.path("words")).args(job.rule_arguments()),
        )?;
        Ok(("hashcat -O".into(), speed(&status)?))
    }
}

fn last_status(command: &mut Command) -> Result<Value> {
    let output = output_of(command)?;
    let status = |line: &str| serde_json::from_str(&line[line.find('{')?..]).ok();
    output
        .lines()
        .rev()
        .find_map(status)
        .with_context(|| format!("hashcat printed no status:\n{output}"))
}

fn speed(status: &Value) -> Result<f64> {
    status["devices"][0]["speed"].as_f64().context("hashcat printed no speed")
}
