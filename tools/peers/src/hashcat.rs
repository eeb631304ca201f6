//! hashcat on CUDA or on one thread of PoCL, with `-w 4`, and `-O` wherever that allows the length.

use crate::job::{Guesses, Job, UNLIKE_EXAMPLES};
use crate::output_of;
use crate::rate::Rate;
use anyhow::{Context, Result};
use serde_json::Value;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The longest password that the optimised crypt kernels take.
const OPTIMISED_LENGTH: usize = 15;
/// Its status once every guess is made.
const EXHAUSTED: u64 = 5;

pub struct Hashcat<'a> {
    pub program: &'a Path,
    pub mode: u32,
    pub on_cpu: bool,
    pub seconds: u64,
}

impl Hashcat<'_> {
    pub fn rate(&self, job: &Job<'_>) -> Result<Rate> {
        let (start, status) = (Instant::now(), last_status(&mut self.command(job))?);
        let figure = |value: &Value| value.as_f64().context("hashcat's status lacks a figure");
        let speed = figure(&status["devices"][0]["speed"])?;
        Ok(Rate {
            whole: figure(&status["progress"][0])? / start.elapsed().as_secs_f64(),
            steady: (status["status"] != EXHAUSTED).then_some(speed),
        })
    }

    /// Its own example of a hash.
    pub fn example(&self) -> Result<String> {
        let arguments =
            ["--hash-info", "--machine-readable", "--quiet", "-m", &self.mode.to_string()];
        let output = output_of(Command::new(self.program).args(arguments))?;
        let after =
            output.split_once("\"example_hash\": \"").and_then(|(_, rest)| rest.split_once('"'));
        Ok(after.context("hashcat printed no example")?.0.into())
    }

    /// The seconds of a whole job, with kernels cached in that folder.
    pub fn time(&self, job: &Job<'_>, cache: &Path) -> Result<f64> {
        let (start, mut command) = (Instant::now(), Self { seconds: 600, ..*self }.command(job));
        last_status(command.env("XDG_CACHE_HOME", cache).env("CUDA_CACHE_PATH", cache))?;
        Ok(start.elapsed().as_secs_f64())
    }

    fn command(&self, job: &Job<'_>) -> Command {
        let mut command = Command::new(self.program);
        if self.on_cpu {
            command.args(["--backend-ignore-cuda", "-D", "1"]).env("POCL_MAX_PTHREAD_COUNT", "1");
        } else {
            command.arg("--backend-ignore-opencl");
        }
        command.args(["-w", "4", "--hwmon-disable", "--potfile-disable", "--restore-disable"]);
        command.args(["--logfile-disable", "--status", "--status-json", "--self-test-disable"]);
        command.args(["-m", &self.mode.to_string(), "--runtime", &self.seconds.to_string()]);
        command
            .args((job.length() <= OPTIMISED_LENGTH).then_some("-O"))
            .arg(job.path("for-hashcat"));
        match job.guesses {
            Guesses::Mask(length) => {
                command.args(["-a", "3", &("?a".repeat(7) + &"x".repeat(length - 7))])
            }
            Guesses::OnLock => command.args(["-a", "3", UNLIKE_EXAMPLES]),
            Guesses::Prefix => command.args(["-a", "3", &"?a".repeat(7)]),
            _ => command.args(job.words_and_rules()),
        };
        command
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
