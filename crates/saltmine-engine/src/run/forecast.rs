//! What a run would do, without guessing at any real hash.

use super::api::{Event, Outcome, Setup};
use super::attack::{Attack, Source};
use super::plan;
use super::recall::Recall;
use crate::store::Index;
use crate::{Limits, Result, Store};
use saltmine_candidates::Mask;
use saltmine_devices::Stop;
use saltmine_formats::{Hash, Kdf};
use std::collections::BTreeMap;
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
    let index = Index::of(hashes);
    let Recall { outcome, open, starts, .. } =
        Recall::new(hashes, &index, attack, Limits::new(setup.time), store)?;
    let (groups, classes) = plan::plan(hashes, open, &attack.siblings);
    let targets = |class: &plan::Class| -> Vec<usize> {
        class.groups.iter().flat_map(|&group| groups[group].targets()).collect()
    };
    let decoy = |class| {
        let hash = &hashes[targets(class)[0]];
        Hash { digest: hash.digest.iter().map(|byte| !byte).collect(), ..hash.clone() }
    };
    let rates = measure(&classes.iter().map(decoy).collect::<Vec<_>>(), setup)?;

    let mut plans = Vec::new();
    for (index, class) in classes.iter().enumerate() {
        let measured = rates.iter().find(|(decoy, _)| *decoy == index).map(|(_, rate)| *rate);
        let targets = targets(class);
        let least_starts = |starts: &Vec<u64>| {
            let start = |&group: &usize| {
                groups[group].targets().map(|target| starts.get(target).copied().unwrap_or(0)).min()
            };
            let mut counts = BTreeMap::new();
            class
                .groups
                .iter()
                .filter_map(start)
                .for_each(|start| *counts.entry(start).or_default() += 1);
            counts
        };
        let starts = Vec::from_iter(starts.iter().map(least_starts));
        let forecast = Forecast {
            example: targets[0],
            hashes: targets.len(),
            rate: measured.unwrap_or(1.0 / class.cost.seconds),
            is_measured: measured.is_some(),
            guesses_before: starts[0].keys().next().copied().unwrap_or(0),
            guesses_after: 0.0,
            seconds: 0.0,
        };
        plans.push(Plan {
            forecast,
            kdf: class.scheme.kdf,
            sharing: targets.len() / class.groups.len(),
            starts,
        });
    }
    share_out(&mut plans, &attack.sources, setup.time);
    Ok((outcome, plans.into_iter().map(|plan| plan.forecast).collect()))
}

struct Plan {
    forecast: Forecast,
    kdf: Kdf,
    /// How many hashes a group has.
    sharing: usize,
    /// For each source, how many groups start at each position.
    starts: Vec<BTreeMap<u64, usize>>,
}

impl Plan {
    /// Goes as far through each of `sources` as the scheduler would, once a guess of the last rank takes so many `seconds_each`.
    fn reach(&mut self, sources: &[Source], seconds_each: f64) -> f64 {
        let Self { forecast, kdf, sharing, starts } = self;
        let goal = |source: &Source| {
            let rate = source.positions_a_second(forecast.rate, *sharing);
            source.pace.before((seconds_each * rate) as u64) as f64
        };
        let seconds = |(source, starts): (&Source, &BTreeMap<u64, usize>)| -> f64 {
            let of = |(&start, &groups): (&u64, &usize)| {
                source.seconds(
                    start as f64..goal(source),
                    [groups, groups * *sharing],
                    forecast.rate,
                )
            };
            starts.iter().filter_map(of).sum()
        };
        let own = sources
            .iter()
            .zip(&*starts)
            .filter(|(source, _)| source.only.is_none_or(|is_for| is_for(*kdf)));
        let (seconds, main) =
            (own.map(seconds).sum(), goal(&sources[0]).min(sources[0].size().unwrap_or(f64::MAX)));
        (forecast.seconds, forecast.guesses_after) =
            (seconds, main.max(forecast.guesses_before as f64));
        seconds
    }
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
fn share_out(plans: &mut [Plan], sources: &[Source], budget: Option<Duration>) {
    let mut total_for = |seconds_each: f64| -> f64 {
        plans.iter_mut().map(|plan| plan.reach(sources, seconds_each)).sum()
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
