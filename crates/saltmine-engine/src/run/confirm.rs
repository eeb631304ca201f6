//! The host's exact test of each hit.
//!
//! It first computes the filter again. A hit that fails there is the device's fault, however rare.
//! One that passes and is then rejected is the filter's doing, however common.

use super::board::{Assignment, Board};
use super::damage::NearMiss;
use super::state::Find;
use crate::{Error, Recovery, Result};
use rayon::prelude::*;
use saltmine_core::{Hit, Salt, key_of};
use saltmine_formats::Scheme;

/// A hash that is quicker than this costs less than asking whether it is still needed.
const QUICK_SECONDS: f64 = 1e-6;

/// The finds among the `hits` of an `assignment`, whose guesses are encoded as `scheme`'s.
pub fn confirm_all(
    board: &Board,
    scheme: &Scheme,
    assignment: &Assignment,
    mut hits: Vec<Hit>,
    on_all_cores: bool,
) -> Result<Vec<Find>> {
    let Assignment { tile, groups, .. } = assignment;
    // Of several guesses that open one hash, the earliest is the one to report.
    let order = |hit: &Hit| (groups[hit.salt], tile.position(hit.guess));
    if on_all_cores {
        hits.par_sort_by_cached_key(order)
    } else {
        hits.sort_by_cached_key(order)
    }

    let confirm_some = |hits: &[Hit]| {
        let (mut finds, mut last) = (Vec::new(), None);
        for &hit in hits {
            let guess = tile.parcel.chunk.guesses.get(hit.guess);
            // Where a password is cut, thousands of neighbours may be one.
            let own = (groups[hit.salt], scheme.passwords_in(&guess));
            if last.as_ref() != Some(&own) {
                confirm(board, scheme, assignment, hit, &last.insert(own).1, &mut finds)?;
            }
        }
        Ok(finds)
    };
    if !on_all_cores {
        return confirm_some(&hits);
    }
    let each = hits.len().div_ceil(8 * rayon::current_num_threads()).max(1);
    let finds: Vec<Vec<Find>> = hits.par_chunks(each).map(confirm_some).collect::<Result<_>>()?;
    Ok(finds.into_iter().flatten().collect())
}

fn confirm(
    board: &Board,
    scheme: &Scheme,
    assignment: &Assignment,
    hit: Hit,
    passwords: &[Vec<u8>],
    finds: &mut Vec<Find>,
) -> Result<()> {
    let place = assignment.groups[hit.salt];
    let group = &board.groups[place];
    let Salt { setting, filter } = &group.salt;
    if setting.kdf.cost().seconds > QUICK_SECONDS && board.is_solved(place) {
        return Ok(());
    }
    let (source, position) =
        (&board.sources[assignment.offer.stream], assignment.tile.position(hit.guess));
    let (guesses, mut passes) = (source.pace.rank(position).saturating_add(1), false);
    for password in passwords {
        for input in scheme.extras.encoder.inputs(password) {
            for digest in setting.digests(&input) {
                let mut unexplained = filter.targets_with(key_of(&digest));
                passes |= unexplained > 0;
                for target in group.targets_with(&digest) {
                    unexplained -= 1;
                    let opens =
                        group.verifier(target).map(|verifier| verifier.opens(&input, setting));
                    if opens.transpose().map_err(Error::Content)? != Some(false) {
                        let reason = source.reason_at(position).into();
                        let recovery = Recovery { password: password.clone(), reason, guesses };
                        finds.push(Find { group: place, target, recovery });
                    }
                }
                if unexplained > 0 && !setting.kdf.is_keyed_by_a_part() {
                    board.lock().news.near_misses.push(NearMiss { group: place, digest, guesses });
                }
            }
        }
    }
    let fault =
        || saltmine_devices::Error::WrongResult("a hit fails its filter on the host".into());
    passes.then_some(()).ok_or_else(|| fault().into())
}
