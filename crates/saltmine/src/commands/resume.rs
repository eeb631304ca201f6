use super::{Attacking, Exit};
use crate::flags;
use crate::invocation::Invocation;
use crate::output::{self, note};
use anyhow::{Context, Result, bail};
use saltmine_candidates::Shard;
use saltmine_engine::UnfinishedRun;
use saltmine_engine::shards::{Description, Job};
use std::path::{PathBuf, absolute};
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "The exit codes are those of the command that is resumed.")]
pub struct Resume {
    /// The run's number in --list [default: the latest]
    run: Option<i64>,
    /// List the unfinished runs instead
    #[arg(long, conflicts_with = "run")]
    list: bool,
    /// Go on with a shard of the job in this folder [default: the latest job]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["run", "list"], requires = "shard")]
    job: Option<PathBuf>,
    /// A new time budget [default: what is left of the run's own]
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    share: flags::Share,
    #[command(flatten)]
    state: flags::State,
    #[command(flatten)]
    devices: flags::Devices,
}

fn command_line(run: &UnfinishedRun) -> String {
    run.command.arguments.join(" ".as_ref()).to_string_lossy().into()
}

impl Resume {
    pub fn run(self) -> Result<Exit> {
        let state = flags::State { folder: Some(self.state.folder()?) };
        let runs = state.open()?.unfinished_runs()?;
        if self.list {
            return list(&runs, self.json);
        }
        let is_wanted =
            |number: i64| !self.share.is_given() && self.run.is_none_or(|run| run == number);
        let (folder, stored, shard, run) =
            match runs.into_iter().find(|(number, _)| is_wanted(*number)) {
                Some((_, mut run)) => {
                    let (command, date) =
                        (run.command.arguments[0].display(), output::date(run.started));
                    note(format_args!("Resuming the {command} of {date}."));
                    if self.time.is_some() {
                        run.spent = Duration::ZERO;
                    }
                    (run.folder.clone(), run.command.clone(), flags::Share::default(), Some(run))
                }
                None if self.run.is_some() => bail!("there is no such unfinished run to resume"),
                None => {
                    let (job, shard) = self.unfinished_shard(&state)?;
                    (job.working_folder.clone().into(), job.command(), shard.into(), None)
                }
            };
        std::env::set_current_dir(&folder).with_context(|| folder.display().to_string())?;
        let (arguments, accounts) = if stored.is_sealed() {
            let accounts = Attacking::read(&stored.arguments)?.common().files.read()?;
            let opened = stored.opened(&accounts).context(
                "its hints, words or mask are sealed under hashes that its files no longer hold; give the command again",
            )?;
            (opened.arguments, Some(accounts))
        } else {
            (stored.arguments, None)
        };
        let mut command = Attacking::read(&arguments)?;
        let common = command.common();
        (common.files.state, *common.share) = (state, shard);
        (*common.time, *common.json) = (self.time.or(*common.time), self.json || *common.json);
        common.devices.replace_with(self.devices);
        command.run(Invocation::with(arguments, run, accounts))
    }

    /// In the latest job that has one: the shard that was named, or else the only one that has not ended.
    fn unfinished_shard(&self, state: &flags::State) -> Result<(Description, Shard)> {
        let named = self.share.get()?;
        for job in
            Job::all_in(&self.job.as_ref().map_or(state.folder(), |job| Ok(absolute(job)?))?)?
        {
            match (named, &job.unfinished()?[..]) {
                (Some(shard), _) if shard.count() == job.description.shards => {
                    return Ok((job.description, shard));
                }
                (None, &[only]) => return Ok((job.description, only)),
                (None, [first, _, ..]) => {
                    bail!("several shards have not ended; name one, as with --shard {first}")
                }
                _ => {}
            }
        }
        bail!("there is no unfinished run to resume")
    }
}

fn list(runs: &[(i64, UnfinishedRun)], json: bool) -> Result<Exit> {
    if json {
        let entry = |(number, run): &(i64, UnfinishedRun)| {
            let (started, folder) = (output::date(run.started), run.folder.to_string_lossy());
            serde_json::json!({ "run": number, "started": started, "folder": folder, "command": command_line(run) })
        };
        output::json(&serde_json::json!({ "runs": runs.iter().map(entry).collect::<Vec<_>>() }))?;
    } else if runs.is_empty() {
        note("There is no unfinished run.");
    } else {
        let row = |(number, run): &(i64, UnfinishedRun)| {
            [
                number.to_string(),
                output::date(run.started),
                run.folder.display().to_string(),
                command_line(run),
            ]
        };
        output::table(["RUN", "STARTED", "FOLDER", "COMMAND"], runs.iter().map(row))?;
    }
    Ok(Exit::Success)
}
