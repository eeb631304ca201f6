//! How a run went: by itself, as a shard, or merged from shards.

use saltmine_engine::shards::Merged;
use saltmine_engine::{End, Outcome, Progress};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Finished,
    OutOfTime,
    Interrupted,
    /// A merge lacks something.
    Incomplete,
}

#[derive(Serialize)]
pub struct Run {
    pub end: Ending,
    pub seconds: f64,
    pub hashes: u64,
    /// Batches that the end cut short count for nothing, so it errs low.
    steady_rate: Option<f64>,
    batches: u64,
    skipped: u64,
    devices: Vec<String>,
    /// Those that were opened, by name and model.
    pub models: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shards: Option<Shards>,
}

#[derive(Serialize)]
struct Shards {
    count: u64,
    missing: Vec<u64>,
    files_changed: bool,
}

impl From<&Outcome> for Run {
    fn from(outcome: &Outcome) -> Self {
        let mut devices: Vec<String> =
            outcome.work.iter().map(|work| work.device.clone()).collect();
        devices.dedup();
        let Progress { hashes, hashes_from, hashes_at, .. } = outcome.progress;
        let steady_rate = (hashes_at > hashes_from)
            .then(|| hashes as f64 / (hashes_at - hashes_from).as_secs_f64());
        Self {
            end: match outcome.end {
                End::Finished => Ending::Finished,
                End::OutOfTime => Ending::OutOfTime,
                End::Interrupted => Ending::Interrupted,
            },
            seconds: outcome.progress.elapsed.as_secs_f64(),
            hashes,
            steady_rate,
            batches: outcome.work.iter().map(|work| work.batches).sum(),
            skipped: outcome.skipped,
            devices,
            models: outcome.devices.clone(),
            shard: outcome.shard.map(|shard| shard.to_string()),
            shards: None,
        }
    }
}

impl Run {
    /// Of `count` shards.
    pub fn merged(merged: &Merged, count: u64) -> Self {
        let (whole, missing) = (Self::from(&merged.outcome), merged.missing.clone());
        Self {
            end: if merged.ended.is_some() { whole.end } else { Ending::Incomplete },
            shards: Some(Shards { count, missing, files_changed: merged.has_changed }),
            ..whole
        }
    }

    pub fn about_shards(&self) -> Option<String> {
        if let Some(shard) = &self.shard {
            return Some(format!(
                "This is only a part: shard {shard}, with its share of the guesses. `saltmine merge` gives the whole."
            ));
        }
        let Shards { count, missing, files_changed } = self.shards.as_ref()?;
        let (list, unsure) = (ranges(missing), "so what was not recovered is untested");
        let state = match missing.len() {
            0 => format!("Merged all {count} shards."),
            1 => format!("Shard {list} of {count} is missing, {unsure}."),
            _ => format!("Shards {list} of {count} are missing, {unsure}."),
        };
        Some(if *files_changed {
            format!("{state} The files have changed since, {unsure}.")
        } else {
            state
        })
    }
}

/// Such as `2,5-9`, as `sbatch --array` takes them.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(range)).join(",")
}
