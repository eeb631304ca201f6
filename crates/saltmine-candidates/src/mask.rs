//! Masks: every string that has one of a set of bytes at each place.

use crate::{Candidates, Chunk, Cursor, Error, Size};
use saltmine_schemes::MAX_PASSWORD;
use saltmine_schemes::search::{Block, Column};
use std::str::FromStr;
use std::sync::Arc;

/// The last places are spelled out once, as at least this many tails. The host then writes only
/// one head for that many guesses.
const LEAST_TAILS: usize = 4096;
const MAX_CHUNK_BYTES: usize = 16 << 20;

/// A mask in hashcat's notation: `?l ?u ?d ?s ?a ?b ?h ?H` are sets, `??` is a question mark, and
/// anything else stands for itself. The last place changes fastest.
#[derive(Clone, Debug)]
pub struct Mask {
    places: Vec<Vec<u8>>,
}

fn set(name: char) -> Option<Vec<u8>> {
    Some(match name {
        'l' => (b'a'..=b'z').collect(),
        'u' => (b'A'..=b'Z').collect(),
        'd' => (b'0'..=b'9').collect(),
        's' => (b' '..=b'~').filter(|byte| !byte.is_ascii_alphanumeric()).collect(),
        'a' => ['l', 'u', 'd', 's'].into_iter().filter_map(set).flatten().collect(),
        'b' => (0..=255).collect(),
        'h' => b"0123456789abcdef".to_vec(),
        'H' => b"0123456789ABCDEF".to_vec(),
        '?' => vec![b'?'],
        _ => return None,
    })
}

impl FromStr for Mask {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut places = Vec::new();
        let mut characters = text.chars().zip(1..);
        while let Some((character, column)) = characters.next() {
            if character == '?' {
                places.push(characters.next().and_then(|(name, _)| set(name)).ok_or_else(
                    || {
                        Error::Mask(format!(
                            "the ? at character {column} needs one of l u d s a b h H ? after it"
                        ))
                    },
                )?);
            } else {
                places.extend(character.to_string().bytes().map(|byte| vec![byte]));
            }
        }
        if places.len() > MAX_PASSWORD {
            return Err(Error::Mask(format!("its guesses are longer than {MAX_PASSWORD} bytes")));
        }
        Ok(Self { places })
    }
}

/// Spells out the strings of some places, one after another.
struct Odometer {
    places: Vec<Vec<u8>>,
    /// The next string's choice at each place, or `None` after the last.
    choices: Option<Vec<usize>>,
    last: Vec<u8>,
}

impl Odometer {
    fn new(places: &[Vec<u8>]) -> Self {
        Self { places: places.to_vec(), last: Vec::new(), choices: Some(vec![0; places.len()]) }
    }

    fn fill(&mut self, mut column: Column, most: usize) -> Column {
        let string = &mut self.last;
        while let Some(choices) = self.choices.as_mut().filter(|_| column.count() < most) {
            string.clear();
            string.extend(self.places.iter().zip(&*choices).map(|(set, &choice)| set[choice]));
            column.push(string);
            let wrapped = self.places.iter().zip(choices).rev().all(|(set, choice)| {
                *choice = (*choice + 1) % set.len();
                *choice == 0
            });
            if wrapped {
                self.choices = None;
            }
        }
        column
    }
}

impl Candidates for Mask {
    fn size(&self) -> Size {
        Size::Exact(self.places.iter().map(|set| set.len() as f64).product())
    }

    fn cursor(&self) -> Result<Box<dyn Cursor>, Error> {
        let (mut split, mut tails) = (self.places.len(), 1);
        while split > 0 && tails < LEAST_TAILS {
            tails *= self.places[split - 1].len();
            if tails * (self.places.len() - split + 1) > MAX_CHUNK_BYTES / 4 {
                break;
            }
            split -= 1;
        }
        Ok(Box::new(MaskCursor {
            heads: Odometer::new(&self.places[..split]),
            tails: Arc::new(
                Odometer::new(&self.places[split..])
                    .fill(Column::new(self.places.len() - split), usize::MAX),
            ),
            tails_done: 0,
            position: 0,
        }))
    }
}

struct MaskCursor {
    heads: Odometer,
    tails: Arc<Column>,
    /// How many tails the last head has met, if not all.
    tails_done: usize,
    position: u64,
}

impl Cursor for MaskCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        // Exactly `most`, since a remnant takes a memory-hard device as long as a full batch.
        let (tails, start) = (self.tails.count(), self.tails_done);
        let most_heads = MAX_CHUNK_BYTES / self.heads.places.len().max(1);
        let wanted = start.saturating_add(most);
        let mut heads = Column::new(self.heads.places.len());
        if start > 0 {
            heads.push(&self.heads.last);
        }
        let heads = self.heads.fill(heads, wanted.div_ceil(tails).min(most_heads));
        let range = start..wanted.min(heads.count() * tails);
        self.tails_done = range.end % tails;
        let block = Block { range, heads, tails: self.tails.clone() };
        let first = self.position;
        self.position += block.range.len() as u64;
        Ok((!block.range.is_empty()).then(|| Chunk::in_order(first, block)))
    }
}
