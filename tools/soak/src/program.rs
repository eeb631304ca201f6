//! Runs saltmine in a job's folder, and kills it at random.

use crate::attack::{Attack, Kind, WORDS};
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// What saltmine says when it leaves work undone, or to another device than the one under test.
const EXCUSES: [&str; 4] = ["panicked", "take over", "on the CPU", "Skipped"];

pub struct Program<'a> {
    pub path: &'a Path,
    pub device: &'a str,
    pub cache: Option<&'a Path>,
    pub folder: &'a Path,
    /// The longest that a process may run.
    pub limit: Duration,
}

#[derive(Default)]
pub struct Course {
    pub kills: usize,
    pub continued: usize,
    pub longest: Duration,
}

impl Program<'_> {
    fn command(&self, arguments: &[String]) -> Result<Command> {
        let mut command = Command::new(std::path::absolute(self.path)?);
        command.args(arguments).current_dir(self.folder).env("SALTMINE_STATE", "state");
        if let Some(cache) = self.cache {
            command.env("SALTMINE_CACHE", std::path::absolute(cache)?);
        }
        Ok(command)
    }

    pub fn output(&self, arguments: &[String]) -> Result<String> {
        let output = self.command(arguments)?.output().context("running saltmine")?;
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn show(&self, accounts: &[String]) -> Result<Value> {
        Ok(serde_json::from_str(
            &self.output(&[&["show".into(), "--json".into()], accounts].concat())?,
        )?)
    }

    /// Runs the attack to its end, whole or in shards, with up to three kills of each.
    pub fn see_through(
        &self,
        attack: &Attack,
        accounts: &[String],
        kill_within: Duration,
        rng: &mut Rng,
    ) -> Result<Course> {
        let devices = self.device.split('+').map(|device| format!("--device={device}"));
        let whole = [&attack.arguments, &Vec::from_iter(devices), accounts].concat();
        let can_resume = attack.kind != Kind::Pipe;
        // A shard of `--like` that lacks the last password would go through all its guesses.
        let shards =
            if can_resume && attack.kind != Kind::Like && rng.u8(..8) == 0 { 2 } else { 1 };
        let mut course = Course::default();
        for shard in 1..=shards {
            let mut first = whole.clone();
            first.extend((shards > 1).then(|| format!("--shard={shard}/{shards}")));
            let mut arguments = first.clone();
            for kills_left in (0..rng.usize(1..=4)).rev() {
                let signal = if rng.u8(..4) == 0 { Signal::INT } else { Signal::KILL };
                let kill =
                    (kills_left > 0).then(|| (kill_within.mul_f64(rng.f64().powi(2)), signal));
                if self.attempt(&arguments, kill, &mut course)? {
                    break;
                }
                // A kill may come before the run is stored.
                let is_stored =
                    can_resume && !self.output(&["resume".into(), "--list".into()])?.is_empty();
                arguments = if is_stored { vec!["resume".into()] } else { first.clone() };
            }
        }
        if shards > 1 {
            self.output(&["merge".into()])?;
        }
        Ok(course)
    }

    /// Returns whether the process came to its end.
    fn attempt(
        &self,
        arguments: &[String],
        kill: Option<(Duration, Signal)>,
        course: &mut Course,
    ) -> Result<bool> {
        let log = self.folder.join(format!("log-{}", course.kills));
        let words = File::open(self.folder.join(WORDS)).map_or(Stdio::null(), Stdio::from);
        let mut command = self.command(arguments)?;
        command.stdin(words).stdout(Stdio::null()).stderr(File::create(&log)?);
        fs::write(log.with_extension("command"), arguments.join(" "))?;
        let (mut child, start) = (command.spawn().context("running saltmine")?, Instant::now());
        let was_signalled = match kill {
            Some((delay, signal)) => signal_at(&mut child, start + delay, signal)?,
            None => false,
        };
        // A process that hangs may not heed Ctrl-C either.
        let overran = signal_at(&mut child, Instant::now() + self.limit, Signal::KILL)?;
        let (status, notes) = (child.wait()?, fs::read_to_string(log)?);
        let has_ended = matches!(status.code(), Some(0 | 1));
        let was_killed = was_signalled && !overran && status.code() != Some(2);
        ensure!(
            has_ended || was_killed,
            "it ended with {status} after {:.0?}: {notes}",
            start.elapsed()
        );
        ensure!(!EXCUSES.iter().any(|excuse| notes.contains(excuse)), "{notes}");
        course.kills += usize::from(!has_ended);
        course.continued += usize::from(notes.contains("went on from"));
        course.longest = course.longest.max(start.elapsed());
        Ok(has_ended)
    }
}

/// Waits for the end of `child` until `time`, and then signals it. Returns whether it had to.
fn signal_at(child: &mut Child, time: Instant, signal: Signal) -> Result<bool> {
    while child.try_wait()?.is_none() {
        if Instant::now() > time {
            kill_process(Pid::from_child(child), signal)?;
            return Ok(true);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(false)
}
