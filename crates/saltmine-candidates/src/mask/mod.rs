//! Masks: every string that has one of a set of characters at each place.

mod error;
mod parse;
mod shape;

pub use error::BadMask;

use crate::{Candidates, Chain, Cursor, Encoding, Error, Fingerprint, Size, in_file, script};
use parse::Sets;
use shape::Shape;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

/// The limit on the masks of a file, counting each increment.
const MOST_SHAPES: usize = 1 << 20;
const LARGEST_SET_FILE: u64 = 64 << 10;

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
            for field in &mut fields {
                let Some(name) =
                    str::from_utf8(field).ok().filter(|name| Self::names_set(name.as_bytes()))
                else {
                    continue;
                };
                // hashcat looks where it was started.
                let file = Some(path.with_file_name(name))
                    .filter(|beside| beside.exists())
                    .unwrap_or(name.into());
                *field =
                    Self::read_set(&file).map_err(|cause| BadMask::SetFile(cause.to_string()))?;
            }
            let given = options.custom_sets.iter().enumerate();
            sets.define(given.map(|(i, set)| fields.get(i).or(set.as_ref()).map(Vec::as_slice)))?;
            mask.add(&text, &sets, options)
        })?;
        mask.unless_empty().map_err(in_file(path))
    }

    /// Whether `text` is the name of an `.hcchr` file, and not a set itself.
    pub fn names_set(text: &[u8]) -> bool {
        text.to_ascii_lowercase().ends_with(b".hcchr")
    }

    /// The set in such a file.
    pub fn read_set(path: &Path) -> Result<Vec<u8>, Error> {
        let (mut set, file) = (Vec::new(), std::fs::File::open(path).map_err(in_file(path))?);
        crate::decoded(file, None)
            .take(LARGEST_SET_FILE)
            .read_to_end(&mut set)
            .map_err(in_file(path))?;
        if set.len() as u64 == LARGEST_SET_FILE {
            return Err(in_file(path)("it is too large for a set"));
        }
        set.truncate(
            set.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1),
        );
        Ok(set)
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

    fn position_of(&self, guess: &[u8]) -> Option<u64> {
        self.chain.position_of(guess)
    }
}
