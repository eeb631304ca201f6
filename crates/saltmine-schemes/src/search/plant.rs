//! Planted passwords. Confirming hits cannot catch a kernel that misses; only this can.

use super::{Batch, Guesses, Hit, Salt};
use crate::{Scheme, Setting};
use saltmine_devices::{Error, Result};

/// The cheapest setting of a scheme, with a salt that depends only on `seed`.
pub fn cheap_setting(scheme: &dyn Scheme, seed: u64) -> Setting {
    scheme.new_setting(
        scheme.about().least_cost(),
        fastrand::Rng::with_seed(seed).u128(..).to_le_bytes(),
    )
}

/// Plants a password of each of `lengths` under `setting`, each behind a wrong guess, and
/// checks that `search` finds exactly those. They are printable ASCII, which no scheme adjusts.
pub fn prove(
    scheme: &dyn Scheme,
    setting: Setting,
    lengths: &[usize],
    search: impl FnOnce(&Batch<'_>) -> Result<Vec<Hit>>,
) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(lengths.len() as u64);
    let mut words: Vec<Vec<u8>> = Vec::new();
    let (mut digests, mut planted) = (Vec::new(), Vec::new());
    for &length in lengths {
        let password: Vec<u8> = (0..length).map(|_| rng.u8(b'$'..=b'[')).collect();
        if length > 0 {
            words.push([&[password[0] ^ 2], &password[1..]].concat());
        }
        digests.push(scheme.reference(&password, &setting));
        planted.push(Hit { salt: 0, guess: words.len() });
        words.push(password);
    }
    let (salt, guesses) = (Salt::of(scheme, setting, &digests), Guesses::of_words(&words));
    let batch = Batch { salts: &[&salt], guesses: &guesses, range: 0..words.len(), paired: false };
    let mut hits = search(&batch)?;
    hits.sort_unstable();
    if hits == planted {
        return Ok(());
    }
    let missed = planted.iter().find(|hit| !hits.contains(hit));
    let fault = missed.map_or("accepted a wrong password".into(), |hit| {
        format!("missed a planted password of {} bytes", words[hit.guess].len())
    });
    Err(Error::WrongResult(format!("{} {fault}", scheme.about().name)))
}

/// Makes guess number `planted` of a formula the only target, and checks that `search` finds it.
pub(crate) fn prove_among(
    scheme: &dyn Scheme,
    batch: &Batch<'_>,
    planted: usize,
    search: impl FnOnce(&Batch<'_>) -> Result<Vec<Hit>>,
) -> Result<()> {
    let setting = batch.salts[0].setting.clone();
    let digest = scheme.reference(&batch.guesses.get(planted), &setting);
    let range =
        planted.saturating_sub(1000).max(batch.range.start)..batch.range.end.min(planted + 1000);
    let salts = &[&Salt::of(scheme, setting, &[digest])];
    if search(&Batch { salts, range, ..*batch })?.contains(&Hit { salt: 0, guess: planted }) {
        return Ok(());
    }
    let name = scheme.about().name;
    Err(Error::WrongResult(format!("{name} missed a password planted in a mask or a rule")))
}
