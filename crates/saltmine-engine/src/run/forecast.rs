//! What a run would do, without guessing at any real hash.

use super::api::{Event, Outcome, Setup};
use super::attack::Attack;
use super::plan;
use super::recall::Recall;
use crate::{Limits, Result, Store};
use saltmine_candidates::Mask;
use saltmine_devices::Stop;
use saltmine_formats::Hash;
use std::sync::Arc;
use std::time::Duration;

/// How long speeds are measured once each has a first figure, and at most.
const SETTLING: Duration = Duration::from_millis(1200);
const LONGEST_TRIAL: Duration = Duration::from_secs(8);

/// The plan for the hashes of one scheme and about one cost.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// The place of one of them.
    pub example: usize,
    /// How many there are.
    pub hashes: usize,
    /// Hashes a second, if they had the devices to themselves.
    pub rate: f64,
    /// Whether that was measured, and not judged from their cost.
    pub is_measured: bool,
    /// The fewest guesses of the main source that one has withstood already.
    pub guesses_before: u64,
    /// The fewest at the end, if none is recovered.
    pub guesses_after: f64,
    /// The time that they get.
    pub seconds: f64,
}

/// What `store` knows of `hashes`, and the plan for the rest. Speeds are measured on decoys.
pub fn forecast(
    hashes: &[Hash],
    attack: &Attack,
    setup: &Setup,
    store: &Store,
) -> Result<(Outcome, Vec<Forecast>)> {
    let Recall { outcome, open, starts, .. } =
        Recall::new(hashes, attack, Limits::new(setup.time), store)?;
    let (groups, classes) = plan::plan(hashes, open, &attack.siblings);
    let targets = |class: &plan::Class| -> Vec<usize> {
        class.groups.iter().flat_map(|&group| groups[group].targets()).collect()
    };
    let decoy = |class| {
        let hash = &hashes[targets(class)[0]];
        Hash { digest: hash.digest.iter().map(|byte| !byte).collect(), ..hash.clone() }
    };
    let rates = measure(&classes.iter().map(decoy).collect::<Vec<_>>(), setup)?;

    let mut plans: Vec<(Forecast, Vec<u64>)> = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        let measured = rates.iter().find(|(decoy, _)| *decoy == index).map(|(_, rate)| *rate);
        let start = |&group: &usize| groups[group].targets().map(|target| starts[0][target]).min();
        let (starts, targets): (Vec<u64>, _) =
            (class.groups.iter().filter_map(start).collect(), targets(class));
        let forecast = Forecast {
            example: targets[0],
            hashes: targets.len(),
            rate: measured.unwrap_or(1.0 / class.cost.seconds),
            is_measured: measured.is_some(),
            guesses_before: starts.iter().copied().min().unwrap_or(0),
            guesses_after: 0.0,
            seconds: 0.0,
        };
        plans.push((forecast, starts));
    }
    share_out(&mut plans, attack.sources[0].size().unwrap_or(f64::MAX), setup.time);
    Ok((outcome, plans.into_iter().map(|(forecast, _)| forecast).collect()))
}

fn measure(decoys: &[Hash], setup: &Setup) -> Result<Vec<(usize, f64)>> {
    let attack = Attack::new(Arc::new("?l".repeat(8).parse::<Mask>()?), "");
    let setup = Setup { time: Some(LONGEST_TRIAL), stop: Stop::default(), ..setup.clone() };
    let mut all_measured = None;
    let listen = |event: Event<'_>| {
        if let Event::Progress(progress) = event
            && progress.seconds_left.is_some()
            && progress.elapsed > *all_measured.get_or_insert(progress.elapsed) + SETTLING
        {
            setup.stop.request();
        }
    };
    Ok(super::run(decoys, &attack, &setup, &mut Store::in_memory()?, listen)?.rates)
}

/// The scheduler brings every group to about the same time spent on it. Finds the time that fits.
fn share_out(plans: &mut [(Forecast, Vec<u64>)], size: f64, budget: Option<Duration>) {
    let mut total_for = |seconds_each: f64| -> f64 {
        let class = |(forecast, starts): &mut (Forecast, Vec<u64>)| {
            let goal = (seconds_each * forecast.rate).min(size);
            forecast.guesses_after = goal.max(forecast.guesses_before as f64).floor();
            forecast.seconds =
                starts.iter().map(|&start| (goal - start as f64).max(0.0)).sum::<f64>()
                    / forecast.rate;
            forecast.seconds
        };
        plans.iter_mut().map(class).sum()
    };
    let (mut low, mut high): (f64, f64) = (1e-12, 1e18);
    for _ in 0..40 {
        let middle = (low * high).sqrt();
        if budget.is_some_and(|budget| total_for(middle) > budget.as_secs_f64()) {
            high = middle;
        } else {
            low = middle;
        }
    }
    total_for(low);
}
