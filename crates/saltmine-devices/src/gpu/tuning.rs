//! Finds a kernel's fastest settings by measuring, one knob at a time.

use super::{Deferred, Gpu, Source, Usage};
use crate::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// A setting must win by this factor, so that noise does not choose.
const MARGIN: f64 = 1.005;
/// How long a kernel runs before it is tuned, which takes a second or two of device time.
const PATIENCE: Duration = Duration::from_secs(10);

/// A setting, and the values to try. The first is used until the device is tuned.
#[derive(Clone, Copy, Debug)]
pub struct Knob {
    /// What it is shown and stored as.
    pub name: &'static str,
    /// The values to try.
    pub values: &'static [u32],
}

/// A value for each knob.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tuning(BTreeMap<String, u32>);

impl Tuning {
    /// The value of `knob`.
    pub fn get(&self, knob: &Knob) -> u32 {
        self.0.get(knob.name).copied().unwrap_or(knob.values[0])
    }

    /// Each that differs from the default in one of `knobs`.
    pub fn neighbours(knobs: &[Knob]) -> impl Iterator<Item = Self> {
        knobs.iter().flat_map(|knob| {
            knob.values[1..].iter().map(|&value| Self::default().with(knob, value))
        })
    }

    /// This tuning with one knob changed.
    pub fn with(&self, knob: &Knob, value: u32) -> Self {
        let mut changed = self.clone();
        changed.0.insert(knob.name.into(), value);
        changed
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> = self.0.iter().map(|(k, value)| format!("{k}={value}")).collect();
        f.write_str(&pairs.join(" "))
    }
}

/// One measurement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    /// The settings.
    pub tuning: Tuning,
    /// The hot kernel's speed, in its own unit of work a second.
    pub rate: f64,
    /// What that kernel takes, where the compiler says.
    pub usage: Option<Usage>,
    /// How its work was split, where that was measured.
    pub launches: Option<Launches>,
}

/// The launches that one kernel's work is split into.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Launches {
    /// The groups of a launch.
    pub groups: usize,
    /// The threads of each.
    pub threads_per_group: usize,
    /// The time of the longest.
    pub milliseconds: f64,
    /// The part of that which goes into starting, ending, and carrying state over.
    pub splitting_share: f64,
}

/// The outcome of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Tuned {
    best: Tuning,
    trials: Vec<Trial>,
}

type Measure = dyn Fn(&Arc<Gpu>, Tuning) -> Result<Trial> + Send + Sync;

/// Keeps one kernel tuned on one device. It displays as the settings in use.
pub struct Tuner {
    gpu: Arc<Gpu>,
    cache_key: Arc<str>,
    knobs: &'static [Knob],
    measure: Arc<Measure>,
    tuned: Deferred<Tuned>,
}

impl Tuner {
    /// A tuner that turns each of `knobs` in order to where `measure` is highest. The outcome is
    /// cached for as long as the device and the `untuned` source stay the same.
    pub fn new(
        gpu: &Arc<Gpu>,
        untuned: Source,
        knobs: &'static [Knob],
        measure: impl Fn(&Arc<Gpu>, Tuning) -> Result<Trial> + Send + Sync + 'static,
    ) -> Self {
        Self {
            gpu: gpu.clone(),
            cache_key: format!("tuning {knobs:?} {}", untuned.text()).into(),
            knobs,
            measure: Arc::new(measure),
            tuned: Deferred::new(gpu.options.tune, PATIENCE),
        }
    }

    /// Notes time that the kernel ran. Only a job that lasts is worth tuning for.
    pub fn spent(&self, time: Duration) {
        self.tuned.spent_without(time);
    }

    /// The best settings known now: [`Tuning::default`] until the search has ended.
    pub fn current(&self) -> Result<Tuning> {
        let (gpu, key) = (self.gpu.clone(), self.cache_key.clone());
        let (knobs, measure) = (self.knobs, self.measure.clone());
        let tune = move || {
            if let Some(Ok(tuned)) = gpu.cache.read(&key).map(|json| serde_json::from_slice(&json))
            {
                return Ok(tuned);
            }
            let tuned = search(knobs, |tuning| measure(&gpu, tuning))?;
            gpu.cache.write(&key, &serde_json::to_vec(&tuned).expect("plain data"));
            Ok(tuned)
        };
        let tuned = self.tuned.get(&self.gpu, || self.gpu.cache.contains(&self.cache_key), tune)?;
        Ok(tuned.map(|tuned| tuned.best.clone()).unwrap_or_default())
    }

    /// What the search measured.
    pub fn trials(&self) -> Vec<Trial> {
        self.tuned.made().map(|tuned| tuned.trials.clone()).unwrap_or_default()
    }
}

impl fmt::Display for Tuner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tuned.made() {
            Some(tuned) => tuned.best.fmt(f),
            None => f.write_str("not tuned yet"),
        }
    }
}

fn search(knobs: &[Knob], mut measure: impl FnMut(Tuning) -> Result<Trial>) -> Result<Tuned> {
    let first = knobs.iter().fold(Tuning::default(), |all, knob| all.with(knob, knob.values[0]));
    let mut best = measure(first)?;
    let mut trials = vec![best.clone()];
    for knob in knobs {
        for &value in &knob.values[1..] {
            // A variant that this device cannot build or run simply does not win.
            let Ok(trial) = measure(best.tuning.with(knob, value)) else { continue };
            if trial.rate > best.rate * MARGIN {
                best = trial.clone();
            }
            trials.push(trial);
        }
    }
    Ok(Tuned { best: best.tuning, trials })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn the_search_finds_each_knobs_best_and_passes_over_failures() {
        let a = Knob { name: "a", values: &[1, 3, 2] };
        let b = Knob { name: "b", values: &[10, 99, 20, 5] };
        let tuned = search(&[a, b], |tuning| match tuning.get(&b) {
            99 => Err(Error::Compile("too many registers".into())),
            size => Ok(Trial {
                rate: (tuning.get(&a) * size).into(),
                tuning,
                usage: None,
                launches: None,
            }),
        });
        assert_eq!(tuned.unwrap().best.to_string(), "a=3 b=20");
    }
}
