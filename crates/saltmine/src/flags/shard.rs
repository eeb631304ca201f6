//! `--shard`, given or read from a scheduler's environment.

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use saltmine_candidates::Shard;

#[derive(Args, Clone, Copy, Default)]
pub struct Share {
    /// Do only share I of N of the guesses, for `merge` to put together. `auto` takes it from a
    /// Slurm array or a Kubernetes indexed job
    #[arg(long, value_name = "I/N", value_parser = choice)]
    shard: Option<Choice>,
}

#[derive(Clone, Copy)]
enum Choice {
    Auto,
    Given(Shard),
}

fn choice(text: &str) -> Result<Choice> {
    if text == "auto" { Ok(Choice::Auto) } else { Ok(Choice::Given(text.parse()?)) }
}

impl From<Shard> for Share {
    fn from(shard: Shard) -> Self {
        Self { shard: Some(Choice::Given(shard)) }
    }
}

impl Share {
    pub fn is_given(self) -> bool {
        self.shard.is_some()
    }

    pub fn get(self) -> Result<Option<Shard>> {
        let resolve = |choice: Choice| match choice {
            Choice::Auto => scheduled(|name| std::env::var(name).ok()).context("--shard auto"),
            Choice::Given(shard) => Ok(shard),
        };
        self.shard.map(resolve).transpose()
    }
}

fn scheduled(variable: impl Fn(&str) -> Option<String>) -> Result<Shard> {
    let number = |name: &str| -> Result<u64> {
        let text = variable(name).with_context(|| format!("{name} is not set"))?;
        text.trim().parse::<u32>().map(u64::from).with_context(|| format!("{name} is not a number"))
    };
    let (index, count) = if variable("SLURM_ARRAY_TASK_ID").is_some() {
        let [id, first, last, count] =
            ["ID", "MIN", "MAX", "COUNT"].map(|name| number(&format!("SLURM_ARRAY_TASK_{name}")));
        let (id, first, last, count) = (id?, first?, last?, count?);
        let step = number("SLURM_ARRAY_TASK_STEP").unwrap_or(1).max(1);
        ensure!(
            id >= first
                && (id - first) % step == 0
                && first + count.saturating_sub(1) * step == last,
            "the array's indices have gaps; give the shard as I/N"
        );
        ((id - first) / step, count)
    } else if variable("JOB_COMPLETION_INDEX").is_some() {
        let count = number("SALTMINE_SHARDS").context(
            "Kubernetes does not tell a pod the job's `completions`; set SALTMINE_SHARDS to it",
        )?;
        (number("JOB_COMPLETION_INDEX")?, count)
    } else {
        bail!("this is neither a task of a Slurm array nor a pod of a Kubernetes indexed job");
    };
    Shard::new(index + 1, count)
        .with_context(|| format!("there is no shard {} of {count}", index + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(variables: &str) -> String {
        let variable = |name: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            let name = name.trim_start_matches("SLURM_ARRAY_TASK_");
            pairs.find(|(known, _)| *known == name).map(|(_, value)| value.to_owned())
        };
        scheduled(variable).map_or_else(|error| error.to_string(), |shard| shard.to_string())
    }

    #[test]
    fn arrays_may_start_anywhere_and_pods_count_from_zero() {
        assert_eq!(read("ID=0 MIN=0 MAX=3 COUNT=4"), "1/4");
        assert_eq!(read("ID=4 MIN=1 MAX=4 COUNT=4 STEP=1"), "4/4");
        assert_eq!(read("ID=15 MIN=5 MAX=25 COUNT=3 STEP=10"), "2/3");
        assert!(read("ID=2 MIN=1 MAX=7 COUNT=3 STEP=1").contains("gaps"));
        assert_eq!(read("JOB_COMPLETION_INDEX=0 SALTMINE_SHARDS=8"), "1/8");
        assert!(read("JOB_COMPLETION_INDEX=8 SALTMINE_SHARDS=8").contains("no shard 9"));
        assert!(read("JOB_COMPLETION_INDEX=0").contains("SALTMINE_SHARDS"));
        assert!(read("").contains("neither"));
    }
}
