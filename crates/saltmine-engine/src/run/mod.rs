//! One attack on some hashes, from planning to the stored results.

mod api;
mod attack;
mod board;
mod confirm;
mod crew;
mod crowd;
mod damage;
mod feed;
mod forecast;
mod plan;
mod priority;
mod recall;
mod round;
mod siblings;
mod speed;
mod split;
mod state;
mod stream;
mod tile;
mod track;
mod trip;
mod watch;
mod worker;

pub use api::{End, Event, Outcome, Progress, Setup, Target, Work, Wrapper};
pub use attack::{Attack, Guessing, Learner, OwnGuesses, Source};
pub use forecast::{Forecast, forecast};
pub(crate) use split::Joiner;
pub use split::Split;
pub use trip::{TripEvent, find_tripcodes, tripcode_keys};

use crate::store::Index;
use crate::{Accounts, Limits, Result, Store};
use board::Board;
use crew::{Crew, Opening};
use feed::Feed;
use parking_lot::Condvar;
use plan::{Class, Group};
use rayon::prelude::*;
use recall::Recall;
use saltmine_devices::Stop;
use saltmine_formats::Hash;
use state::State;
use std::sync::Arc;
use std::time::Instant;
use stream::Stream;
use track::Track;
use watch::Watch;
use worker::spawn;

/// Runs `attack` on those of `hashes` that `store` does not know, and adds what it learns.
pub fn run(
    hashes: &[Hash],
    attack: &Attack,
    setup: &Setup,
    store: &mut Store,
    listen: impl FnMut(Event<'_>),
) -> Result<Outcome> {
    run_indexed((hashes, &Index::of(hashes)), attack, setup, store, listen)
}

/// The same on the hashes of `accounts`, which takes less time and memory.
pub fn run_on(
    accounts: &Accounts,
    attack: &Attack,
    setup: &Setup,
    store: &mut Store,
    listen: impl FnMut(Event<'_>),
) -> Result<Outcome> {
    run_indexed((&accounts.hashes, &Index::new(&accounts.ids)), attack, setup, store, listen)
}

fn run_indexed(
    (hashes, index): (&[Hash], &Index),
    attack: &Attack,
    setup: &Setup,
    store: &mut Store,
    mut listen: impl FnMut(Event<'_>),
) -> Result<Outcome> {
    let limits = Limits::new(setup.time);
    let Recall { outcome, open, starts, withheld } =
        Recall::new(hashes, index, attack, limits, store)?;
    let completed = |mut outcome: Outcome| {
        outcome.add_known(withheld);
        outcome
    };
    let known = outcome.targets.iter().enumerate();
    listen(Event::Recovered(
        &known.filter_map(|(i, target)| Some((i, target.recovery()?.clone()))).collect::<Vec<_>>(),
    ));
    if open.is_empty() {
        // A shard may have been killed before it told of its last recoveries.
        return store.exchange(true).map(|_| completed(outcome));
    }
    let (groups, classes) = plan::plan(hashes, open, &attack.siblings);
    let started = Instant::now();
    let opening = Opening::begin(setup, attack.adapts);
    let of_groups = |starts: Vec<u64>| {
        let start = |group: &Group| group.targets().map(|target| starts[target]).min().unwrap_or(0);
        if starts.is_empty() {
            vec![0; groups.len()]
        } else {
            groups.par_iter().map(start).collect()
        }
    };
    let reached: Vec<Vec<u64>> = starts.into_iter().map(of_groups).collect();
    let track = |class: Class| {
        let stream = |(source, starts): (&Source, &Vec<u64>)| {
            let is_for_it = source.only.is_none_or(|is_for| is_for(class.scheme.kdf));
            let groups = if is_for_it { &class.groups[..] } else { &[] };
            Feed::new(source, groups, starts, class.kernels.is_fast()).map(Stream::new)
        };
        let streams = attack.sources.iter().zip(&reached).map(stream).collect::<Result<_>>()?;
        let targets = class.groups.iter().map(|&group| groups[group].targets().len()).sum();
        Ok(Track::new(class, targets, streams))
    };
    let tracks = classes.into_iter().map(track).collect::<Result<_>>()?;
    let board = Arc::new(Board {
        state: State::new(tracks, &groups, reached, hashes.len()).into(),
        groups,
        sources: attack.sources.clone(),
        adapts: attack.adapts,
        takes_turns: attack.is_repeatable,
        memory: limits.memory,
        stop: Stop::default(),
        changed: Condvar::new(),
    });
    let mut watch = Watch::new(&board, (hashes, index), attack, store, outcome, started);
    watch.exchange(true, &mut listen);
    let mut crew = Crew::new(&board, limits, setup, opening, &mut listen)?;
    spawn(&board, Board::read_ahead);
    let mut outcome = watch.see_through(setup, &mut crew, &mut listen)?;
    (outcome.devices, outcome.work) = crew.report();
    Ok(completed(outcome))
}
