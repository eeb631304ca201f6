//! Planted passwords. Confirming hits cannot catch a kernel that misses; only this can.

use saltmine_core::{Batch, Guesses, Hit, Kdf, Salt, Setting, key_of};
use saltmine_devices::{Error, Result};

/// `kdf` with a fixed salt, as near to 16 bytes as it allows.
pub fn setting(kdf: impl Into<Kdf>) -> Setting {
    let kdf = kdf.into();
    let (least, most) = kdf.salt_lengths().into_inner();
    Setting::new(kdf, Vec::from_iter((b'A'..=b'z').cycle().take(16.clamp(least, most))))
}

/// Checks that `hits` has each of the `planted` once, and otherwise only what `passes` its filter
/// by chance.
pub fn compare(
    batch: &Batch<'_>,
    planted: &[Hit],
    mut hits: Vec<Hit>,
    passes: impl Fn(&Salt, &[u8]) -> bool,
) -> Result<()> {
    hits.sort_unstable();
    let is_wrong = |hit: &Hit| {
        !planted.contains(hit) && !passes(batch.salts[hit.salt], &batch.guesses.get(hit.guess))
    };
    let fault = if let Some(hit) = planted.iter().find(|hit| hits.binary_search(hit).is_err()) {
        format!("missed a planted password of {} bytes", batch.guesses.get(hit.guess).len())
    } else if hits.windows(2).any(|two| two[0] == two[1]) || hits.iter().any(is_wrong) {
        "accepted a wrong password".into()
    } else {
        return Ok(());
    };
    Err(Error::WrongResult(format!("the kernel {fault}")))
}

/// Whether `guess` is a hit on `salt`, by the reference.
pub fn passes(salt: &Salt, guess: &[u8]) -> bool {
    salt.filter.passes(key_of(&salt.setting.derive(guess)))
}

/// A password of each of `lengths`, each behind a wrong guess, and their places. They are printable
/// ASCII, which few schemes change.
pub fn passwords(lengths: &[usize]) -> (Guesses, Vec<Hit>) {
    let mut rng = fastrand::Rng::with_seed(lengths.len() as u64);
    let (mut words, mut planted) = (Vec::new(), Vec::new());
    for &length in lengths {
        let password: Vec<u8> = (0..length).map(|_| rng.u8(b'$'..=b'[')).collect();
        if length > 0 {
            words.push([&[password[0] ^ 2], &password[1..]].concat());
        }
        planted.push(Hit { salt: 0, guess: words.len() });
        words.push(password);
    }
    (Guesses::of_words(&words), planted)
}

/// Plants those [`passwords`] under `setting`, and checks that `search` finds them.
pub fn prove(
    setting: Setting,
    lengths: &[usize],
    search: impl FnOnce(&Batch<'_>) -> Result<Vec<Hit>>,
) -> Result<()> {
    let (guesses, planted) = &passwords(lengths);
    let digest = |hit: &Hit| setting.derive(&guesses.get(hit.guess));
    let digests = Vec::from_iter(planted.iter().map(digest));
    let salts = &[&Salt::new(setting, &digests)];
    let batch = Batch { salts, guesses, range: 0..guesses.count(), paired: false };
    compare(&batch, planted, search(&batch)?, passes)
}

/// Makes guess number `planted` of `batch` the only target, and checks that `search` finds it.
pub fn prove_among(
    batch: &Batch<'_>,
    planted: usize,
    search: impl FnOnce(&Batch<'_>) -> Result<Vec<Hit>>,
) -> Result<()> {
    // A twin of the family's own work may be left to the host.
    let mut setting = batch.salts[0].setting.clone();
    if let Kdf::Digest(_) = setting.kdf {
        setting.kdf = setting.kdf.cheapest();
    }
    let digest = match setting.kdf {
        Kdf::Expression(expression) => {
            expression.derive_bytewise(&batch.guesses.get(planted), &setting.salt)
        }
        _ => setting.derive(&batch.guesses.get(planted)),
    };
    let range =
        planted.saturating_sub(1000).max(batch.range.start)..batch.range.end.min(planted + 1000);
    let salts = &[&Salt::new(setting, &[digest])];
    let hits = search(&Batch { salts, range, ..*batch })?;
    let fault =
        || Error::WrongResult("the kernel missed a password planted in a mask or a rule".into());
    hits.contains(&Hit { salt: 0, guess: planted }).then_some(()).ok_or_else(fault)
}
