//! Masks: every string that has one of a set of characters at each place.

mod error;
mod parse;
mod shape;

pub use error::BadMask;

use crate::{Candidates, Chain, Cursor, Encoding, Error, Fingerprint, Size, in_file, script};
use parse::Sets;
use shape::Shape;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

/// The limit on the masks of a file, counting each increment.
const MOST_SHAPES: usize = 1 << 20;

/// How to read masks.
#[derive(Clone, Debug, Default)]
pub struct MaskOptions {
    /// The sets `?1` to `?4`, each written like a mask. Later ones may use earlier ones.
    pub custom_sets: [Option<Vec<u8>>; 4],
    /// If given, the beginnings of the mask with these numbers of places are tried, shortest first.
    pub increment: Option<RangeInclusive<usize>>,
    /// The encoding in which passwords were hashed.
    pub encoding: Encoding,
}

/// Masks in hashcat's notation: `?l ?u ?d ?s ?a ?b ?h ?H` and `?1` to `?4` are sets, `??` is a
/// question mark, and any other character stands for itself. The last place changes fastest.
#[derive(Clone, Default)]
pub struct Mask {
    /// Each shape, after its first position.
    shapes: Vec<(u64, Arc<Shape>)>,
    chain: Chain,
}

impl FromStr for Mask {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text.as_bytes(), &MaskOptions::default())
    }
}

impl Mask {
    /// One mask.
    pub fn new(text: &[u8], options: &MaskOptions) -> Result<Self, Error> {
        let mut mask = Self::default();
        let mut sets = Sets::new(options.encoding);
        sets.define(options.custom_sets.iter().map(Option::as_deref)).map_err(Error::Mask)?;
        mask.add(text, &sets, options).map_err(Error::Mask)?;
        mask.unless_empty().map_err(Error::Mask)
    }

    /// The masks of an `.hcmask` file, where up to four custom sets and commas may precede each.
    pub fn read(path: &Path, options: &MaskOptions) -> Result<Self, Error> {
        let (mut mask, mut sets) = (Self::default(), Sets::new(options.encoding));
        script::read(path, |_, line| {
            let mut fields = parse::fields(line);
            let text = fields.pop().unwrap_or_default();
            if fields.len() > options.custom_sets.len() {
                return Err(BadMask::TooManySets);
            }
            let given = options.custom_sets.iter().enumerate();
            sets.define(given.map(|(i, set)| fields.get(i).or(set.as_ref()).map(Vec::as_slice)))?;
            mask.add(&text, &sets, options)
        })?;
        mask.unless_empty().map_err(in_file(path))
    }

    fn add(&mut self, text: &[u8], sets: &Sets, options: &MaskOptions) -> Result<(), BadMask> {
        let places = sets.places(text)?;
        let lengths = options.increment.clone().unwrap_or(places.len()..=places.len());
        for length in lengths.take_while(|length| *length <= places.len()) {
            if self.shapes.len() == MOST_SHAPES {
                return Err(BadMask::TooMany);
            }
            let shape = Arc::new(Shape::new(places[..length].to_vec())?);
            self.shapes.push((self.count() as u64, shape.clone()));
            self.chain.push(shape, 0..u64::MAX, None);
        }
        Ok(())
    }

    fn unless_empty(self) -> Result<Self, BadMask> {
        if self.shapes.is_empty() { Err(BadMask::NoLength) } else { Ok(self) }
    }

    pub(crate) fn count(&self) -> f64 {
        self.chain.size().count().unwrap_or_default()
    }

    /// Adds the string at `position` to `word`.
    #[inline]
    pub(crate) fn append(&self, position: u64, word: &mut Vec<u8>) {
        let (first, shape) =
            &self.shapes[self.shapes.partition_point(|(first, _)| *first <= position) - 1];
        shape.append(position - first, word);
    }
}

impl Candidates for Mask {
    fn size(&self) -> Size {
        self.chain.size()
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        self.chain.cursor(position)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        self.chain.fingerprint()
    }
}
