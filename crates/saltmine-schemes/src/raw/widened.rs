//! `$3$`, the copy of NT in FreeBSD and libxcrypt, which widens each byte instead of each character.
//! The two agree on ASCII, so NT's search serves, and the host hashes the other guesses.

use crate::search::{Hit, Searcher, Wrapped, for_each_unicode, key_of};
use crate::{Scheme, Setting};

pub const PREFIX: &str = "$3$$";

pub fn setting() -> Setting {
    Setting::new(&[1], &[])
}

pub fn is_widened(setting: &Setting) -> bool {
    setting.parameters[0] == 1
}

pub fn message(password: &[u8]) -> Vec<u8> {
    password.iter().flat_map(|&byte| [byte, 0]).collect()
}

pub fn searcher(scheme: &'static dyn Scheme, nt: Box<dyn Searcher>) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(nt, move |nt, batch, stop| {
        let mut hits = nt.search(batch, stop)?;
        if !batch.salts.iter().any(|salt| is_widened(&salt.setting)) {
            return Ok(hits);
        }
        for_each_unicode(batch, stop, |guess, text| {
            let own = guess - batch.range.start;
            for salt in if batch.paired { own..own + 1 } else { 0..batch.salts.len() } {
                let (wanted, setting) = (batch.salts[salt], &batch.salts[salt].setting);
                let key = || key_of(&scheme.reference(text.as_bytes(), setting));
                hits.extend(
                    (is_widened(setting) && wanted.wants(key())).then_some(Hit { salt, guess }),
                );
            }
            Ok(())
        })?;
        hits.sort_unstable();
        hits.dedup();
        Ok(hits)
    }))
}
