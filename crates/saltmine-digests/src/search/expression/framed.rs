//! A mask for one function over the password and constant text is a longer mask for that function
//! alone, whose search has shortcuts.

use saltmine_core::kdf::digest::{Digest, Form};
use saltmine_core::kdf::expression::{Expression, Inputs, Term};
use saltmine_core::{Batch, Column, Formula, Guesses, Masked, Salt, Setting};
use saltmine_devices::Result;
use saltmine_search::{Searcher, Wrapped};
use std::sync::OnceLock;

/// The parts of a message.
struct Frame {
    before: &'static [Term],
    password: &'static Term,
    after: &'static [Term],
}

/// Whether `term` spells each byte of the password by itself.
fn is_spelling(term: &Term) -> bool {
    match term {
        Term::Upper(inner) | Term::Lower(inner) | Term::Hex(inner) => is_spelling(inner),
        Term::Utf16(inner) | Term::Utf16Be(inner) => is_spelling(inner),
        _ => *term == Term::Password,
    }
}

impl Frame {
    fn of(parts: &'static [Term]) -> Option<Self> {
        let is_keyed = |part: &Term| part.has(&Term::is_keyed);
        let (before, [password, after @ ..]) = parts.split_at(parts.iter().position(is_keyed)?)
        else {
            return None;
        };
        (is_spelling(password) && !after.iter().any(is_keyed)).then_some(Self {
            before,
            password,
            after,
        })
    }

    /// The places of `mask` as they are hashed, unless it has characters to decode.
    fn places(&self, mask: &Masked) -> Option<Vec<Column>> {
        let spelled = |place: &Column| {
            let value = |row: usize| {
                self.password.value(Inputs { password: place.row(row), ..Inputs::default() })
            };
            let is_plain = place.width() == 1 || place.is_ascii();
            let mut column = Column::new(value(0).len());
            (0..place.count()).filter(|_| is_plain).for_each(|row| column.push(&value(row)));
            is_plain.then_some(column)
        };
        mask.places.iter().map(spelled).collect()
    }

    /// The text before and after the password.
    fn ends(&self, salt: &Salt) -> [Vec<u8>; 2] {
        let inputs = Inputs { salt: &salt.setting.salt, ..Inputs::default() };
        [self.before, self.after].map(|parts| Term::Join(parts).value(inputs))
    }
}

/// `inner`, but that a mask goes to the search of `one_pass` if that `is_due` for so many guesses.
pub fn around(
    expression: Expression,
    inner: Box<dyn Searcher>,
    is_due: impl Fn(usize) -> bool + Send + Sync + 'static,
    one_pass: impl Fn(Digest) -> Result<Box<dyn Searcher>> + Send + Sync + 'static,
) -> Box<dyn Searcher> {
    let parts = expression.as_one_pass().filter(|(function, _)| function.has_own_search());
    let Some((function, Some(frame))) = parts.map(|(function, parts)| (function, Frame::of(parts)))
    else {
        return inner;
    };
    let (family, searcher) = (Digest { function, form: Form::Salted }, OnceLock::new());
    let room = function.block_bytes() / 8 * 7 - 1;
    Box::new(Wrapped::new(inner, move |inner, batch, stop| {
        let framed = || {
            let Some(Formula::Mask(mask)) =
                batch.guesses.formula().filter(|_| is_due(batch.range.len()))
            else {
                return None;
            };
            let (places, ends) = (
                frame.places(mask)?,
                Vec::from_iter(batch.salts.iter().map(|salt| frame.ends(salt))),
            );
            let length: usize = places.iter().map(Column::width).sum();
            let fit =
                ends.iter().all(|[before, after]| before.len() + length + after.len() <= room);
            (fit && !batch.paired).then_some((mask.first, places, ends))
        };
        let Some((first, places, ends)) = framed() else { return inner.search(batch, stop) };
        let (searcher, mut hits) =
            (searcher.get_or_init(|| one_pass(family)).as_ref().map_err(Clone::clone)?, Vec::new());
        for (place, [before, after]) in ends.into_iter().enumerate() {
            let mut start = Column::new(before.len());
            start.push(&before);
            let mask = Masked {
                places: [start].into_iter().chain(places.iter().cloned()).collect(),
                first,
            };
            let guesses = &Guesses::of_formula(Formula::Mask(mask), batch.guesses.count());
            let salt = Salt {
                setting: Setting::new(family, after),
                filter: batch.salts[place].filter.clone(),
            };
            let found =
                searcher.search(&Batch { salts: &[&salt], guesses, ..batch.clone() }, stop)?;
            hits.extend(found.into_iter().map(|hit| hit.after_salts(place)));
        }
        Ok(hits)
    }))
}
