use super::{Command, Exit};
use crate::invocation::Invocation;
use crate::output::{self, note};
use crate::{Saltmine, flags};
use anyhow::{Context, Result, bail};
use clap::Parser;
use saltmine_engine::UnfinishedRun;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "The exit codes are those of the command that is resumed.")]
pub struct Resume {
    /// The run's number in --list [default: the latest]
    run: Option<i64>,
    /// List the unfinished runs instead
    #[arg(long, conflicts_with = "run")]
    list: bool,
    /// A new time budget [default: what is left of the run's own]
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    state: flags::State,
    #[command(flatten)]
    devices: flags::Devices,
}

fn command_line(run: &UnfinishedRun) -> String {
    run.arguments.join(" ".as_ref()).to_string_lossy().into()
}

impl Resume {
    pub fn run(self) -> Result<Exit> {
        let state = flags::State { folder: Some(self.state.folder()?) };
        let runs = state.open()?.unfinished_runs()?;
        if self.list {
            return list(&runs, self.json);
        }
        let chosen =
            runs.into_iter().find(|(number, _)| self.run.is_none_or(|wanted| wanted == *number));
        let Some((_, mut run)) = chosen else {
            bail!(
                "there is no {}unfinished run to resume",
                if self.run.is_some() { "such " } else { "" }
            );
        };
        note(format_args!(
            "Resuming the {} of {}.",
            run.arguments[0].display(),
            output::date(run.started)
        ));
        std::env::set_current_dir(&run.folder).with_context(|| run.folder.display().to_string())?;
        if self.time.is_some() {
            run.spent = Duration::ZERO;
        }
        let arguments = ["saltmine".into()].into_iter().chain(run.arguments.clone());
        match Saltmine::try_parse_from(arguments)?.command {
            Command::Audit(mut audit) => {
                (audit.files.state, audit.time) = (state, self.time.or(audit.time));
                audit.report.json |= self.json;
                audit.devices.replace_with(self.devices);
                audit.run(Invocation(Some(run)))
            }
            Command::Crack(mut crack) => {
                (crack.files.state, crack.time) = (state, self.time.or(crack.time));
                crack.json |= self.json;
                crack.devices.replace_with(self.devices);
                crack.run(Invocation(Some(run)))
            }
            _ => bail!("only an audit or a crack can be resumed"),
        }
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
