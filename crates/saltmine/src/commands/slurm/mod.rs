//! Submits a job to Slurm: an array of shards, and a merge that waits for them.

mod arguments;
mod partition;
mod script;

use super::{Attacking, Exit};
use crate::output::{self, note};
use anyhow::{Context, Result, ensure};
use arguments::Arguments;
use partition::has_gpus;
use saltmine_candidates::Shard;
use saltmine_devices::Choice;
use saltmine_engine::shards::Job;
use script::Scripts;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

/// What a shard is given beyond its budget, to read, compile and report.
const SPARE_TIME: Duration = Duration::from_secs(600);
/// The cores that spell guesses for one GPU and drive it.
const CORES_PER_GPU: u16 = 4;

#[derive(clap::Args)]
#[command(disable_help_subcommand = true)]
pub struct Slurm {
    #[command(subcommand)]
    command: Attacking,
    #[command(flatten)]
    cluster: Cluster,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The cluster")]
struct Cluster {
    /// How many shards share the job
    #[arg(long, global = true, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..=Shard::MOST))]
    shards: u64,
    /// GPUs for each shard [default: 1 if the cluster has any]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(..=64))]
    gpus: Option<u16>,
    /// Slurm's partition
    #[arg(long, global = true, value_name = "NAME", value_parser = word)]
    partition: Option<String>,
    /// Any other option for both jobs, such as --sbatch=--account=audit; may be repeated
    #[arg(long, global = true, value_name = "OPTION", allow_hyphen_values = true, value_parser = option)]
    sbatch: Vec<String>,
    /// Print the two scripts, and submit nothing
    #[arg(long, global = true)]
    print: bool,
}

fn word(text: &str) -> Result<String> {
    let is_plain = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic());
    is_plain.then(|| text.into()).context("expected ASCII without spaces")
}

fn option(text: &str) -> Result<String> {
    let option = word(text).ok().filter(|word| word.starts_with('-'));
    option.context("expected one of sbatch's options without spaces, such as --mem=8G")
}

impl Slurm {
    pub fn run(mut self) -> Result<Exit> {
        let common = self.command.common();
        ensure!(
            !common.share.is_given(),
            "Slurm gives each shard its --shard; say how many with --shards"
        );
        let (state, threads) = (common.files.state.folder()?, common.devices.threads);
        ensure!(
            !state.to_string_lossy().contains(['%', '\\']),
            "{}: Slurm cannot put logs under a name with % or \\; give another --state",
            state.display()
        );
        let is_for_cpu = matches!(common.devices.choices[..], [Choice::Cpu]);
        let mut arguments = Arguments::of_this_process(&state);
        let (job, budget) = self.job(&mut arguments)?;

        let Cluster { shards, gpus, partition, sbatch, print } = self.cluster;
        let gpus =
            gpus.unwrap_or_else(|| (!is_for_cpu && has_gpus(partition.as_deref(), &sbatch)).into());
        let cores = threads.or((gpus > 0).then_some(CORES_PER_GPU * gpus));
        let minutes = budget.map(|budget| budget.saturating_add(SPARE_TIME).as_secs().div_ceil(60));
        // A whole node comes without its memory, and Slurm refuses two ways of asking for that.
        let is_memory =
            |option: &String| option.starts_with("--mem=") || option.starts_with("--mem-per-");
        let has_memory = sbatch.iter().any(is_memory);
        let needs = [
            (gpus > 0).then(|| format!("--gres=gpu:{gpus}")),
            Some(cores.map_or("--exclusive".into(), |cores| format!("--cpus-per-task={cores}"))),
            (cores.is_none() && !has_memory).then(|| "--mem=0".into()),
            minutes.map(|minutes| format!("--time={minutes}")),
        ];
        let scripts = Scripts {
            program: std::env::current_exe()?,
            job: &job,
            // Printed scripts must serve without a job having been announced.
            resumes_in: (!print && job.description.command().is_sealed()).then_some(&state),
            arguments: &arguments,
            needs: needs.into_iter().flatten().collect(),
            options: partition
                .map(|name| format!("--partition={name}"))
                .into_iter()
                .chain(sbatch)
                .collect(),
        };
        let (array, merge) = (scripts.shards()?, scripts.merge()?);
        if print {
            note(format_args!(
                "The first script is an array, and the second waits for it, with --dependency=afterany. \
                 Both would be submitted from {}.",
                job.folder.display()
            ));
            output::line(format_args!("{array}\n\n{merge}"))?;
            return Ok(Exit::Success);
        }

        job.announce()?;
        let array =
            submit(&job.folder, "shards.sh", &array, None).inspect_err(|_| job.retract())?;
        let merge = submit(&job.folder, "merge.sh", &merge, Some(&array)).with_context(|| {
            format!("the shards are job {array}; run `saltmine merge` once they have ended")
        })?;
        output::line(format_args!(
            "Submitted {shards} shards as job {array}, and their merge as job {merge}."
        ))?;
        let folder = job.folder.display();
        output::line(format_args!("The logs, and in the end {}, are in {folder}", script::RESULT))?;
        Ok(Exit::Success)
    }

    /// The job and its time budget. Its files are read here, so that a mistake shows before the queue.
    fn job(&self, arguments: &mut Arguments) -> Result<(Job, Option<Duration>)> {
        let shards = self.cluster.shards;
        match &self.command {
            Attacking::Audit(audit) => {
                ensure!(!audit.dry_run, "--print shows what would be submitted");
                audit.check_report()?;
                // A shard that starts after midnight must make the same guesses as the others.
                let month = audit.knowledge.month();
                arguments.set("month", format!("{}-{:02}", month.year, month.number));
                let job = audit.job(
                    &audit.files.read()?,
                    &audit.guesses()?,
                    shards,
                    arguments.whole(),
                )?;
                Ok((job, audit.budget()))
            }
            Attacking::Crack(crack) => {
                ensure!(
                    !crack.no_store_passwords,
                    "a batch job can pass passwords on only by storing them"
                );
                let (accounts, attack) = crack.prepare(|| crack.files.read())?;
                ensure!(
                    attack.sources[0].size().is_some(),
                    "a batch job cannot read this pipe; give a file"
                );
                Ok((crack.job(&accounts, &attack, shards, arguments.whole())?, crack.time))
            }
        }
    }
}

/// Keeps `script` in `folder`, where its logs go too, and returns its job's number.
fn submit(folder: &Path, name: &str, script: &str, after: Option<&str>) -> Result<String> {
    let path = folder.join(name);
    std::fs::write(&path, format!("{script}\n")).with_context(|| path.display().to_string())?;
    let mut sbatch = Command::new("sbatch");
    // Variables such as SBATCH_PARTITION override a script's options, but not the command line's.
    let options = script.lines().skip(1).map_while(|line| line.strip_prefix("#SBATCH "));
    sbatch.args(options);
    sbatch.arg("--parsable").args(after.map(|job| format!("--dependency=afterany:{job}")));
    let answer = (sbatch.arg(name).current_dir(folder).stderr(Stdio::inherit()).output())
        .context("sbatch cannot be run; use a login node of the cluster, or --print")?;
    ensure!(answer.status.success(), "sbatch refused {}", path.display());
    // On a cluster of several, the name of one follows the number.
    let answer = String::from_utf8_lossy(&answer.stdout);
    Ok(answer.trim().split(';').next().unwrap_or_default().into())
}
