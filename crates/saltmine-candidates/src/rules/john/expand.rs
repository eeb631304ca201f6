//! John's preprocessor, which makes one rule for each character of a list such as `[0-9]`.

use crate::rules::BadRule::{self, Unexpandable};

enum Piece {
    Byte(u8),
    /// The current character of the list with this place.
    List(usize),
}

/// What moves a list on.
#[derive(Clone, Copy)]
enum Pace {
    Own,
    /// The list with this place.
    With(usize),
    /// Any list before it.
    WithAll,
}

fn escaped(rest: &mut &[u8]) -> Result<u8, BadRule> {
    let mut byte = [0];
    if let [b'x', high, low, after @ ..] = *rest
        && hex::decode_to_slice([*high, *low], &mut byte).is_ok()
    {
        *rest = after;
        return Ok(byte[0]);
    }
    rest.split_off_first().copied().ok_or(Unexpandable("it ends in a backslash"))
}

/// The characters up to the closing bracket.
fn list(rest: &mut &[u8], keeps_repeats: bool) -> Result<Vec<u8>, BadRule> {
    let (mut all, mut is_range) = (Vec::<u8>::new(), false);
    loop {
        let byte = match *rest.split_off_first().ok_or(Unexpandable("a list lacks its ]"))? {
            b']' => break,
            b'-' if !all.is_empty() && !is_range && !rest.starts_with(b"]") => {
                is_range = true;
                continue;
            }
            b'\\' => escaped(rest)?,
            byte => byte,
        };
        match all.last().copied().filter(|_| std::mem::take(&mut is_range)) {
            Some(first) if first <= byte => all.extend((first..=byte).skip(1)),
            Some(first) => all.extend((byte..first).rev()),
            None => all.push(byte),
        }
    }
    let mut is_seen = [false; 256];
    all.retain(|&byte| keeps_repeats || !std::mem::replace(&mut is_seen[usize::from(byte)], true));
    if all.is_empty() { Err(Unexpandable("a list is empty")) } else { Ok(all) }
}

/// The rules of a `line`, the last list changing fastest.
pub fn rules(mut line: &[u8], most: usize) -> Result<Vec<Vec<u8>>, BadRule> {
    let (mut pieces, mut lists) = (Vec::new(), Vec::<(Vec<u8>, Pace)>::new());
    let (mut pace, mut keeps_repeats) = (Pace::Own, false);
    while let Some(&byte) = line.split_off_first() {
        let earlier = |digit: u8| {
            let place =
                if digit == b'0' { lists.len() } else { usize::from(digit - b'0') }.checked_sub(1);
            place
                .filter(|&place| place < lists.len())
                .ok_or(Unexpandable("it refers to a list that is not before it"))
        };
        match (byte, line) {
            (b'\\', [digit @ b'0'..=b'9', rest @ ..]) => {
                pieces.push(Piece::List(earlier(*digit)?));
                line = rest;
            }
            (b'\\', [b'p', digit @ b'0'..=b'9', rest @ ..]) => {
                (pace, line) = (Pace::With(earlier(*digit)?), rest)
            }
            (b'\\', [b'p', rest @ ..]) => (pace, line) = (Pace::WithAll, rest),
            (b'\\', [b'r', rest @ ..]) => (keeps_repeats, line) = (true, rest),
            (b'\\', _) => pieces.push(Piece::Byte(escaped(&mut line)?)),
            (b'[', _) => {
                pieces.push(Piece::List(lists.len()));
                let own = std::mem::replace(&mut pace, Pace::Own);
                lists.push((
                    list(&mut line, std::mem::take(&mut keeps_repeats))?,
                    if lists.is_empty() { Pace::Own } else { own },
                ));
            }
            _ => pieces.push(Piece::Byte(byte)),
        }
    }
    let size = |(all, pace): &(Vec<u8>, Pace)| if let Pace::Own = pace { all.len() } else { 1 };
    let count = lists.iter().map(size).fold(1, usize::saturating_mul);
    if count > most {
        return Err(Unexpandable("the file expands to over four million rules"));
    }
    let rule = |number: usize| {
        let (mut places, mut after) = (Vec::<usize>::new(), count);
        for own in &lists {
            after /= size(own);
            places.push(
                match own.1 {
                    Pace::Own | Pace::WithAll => number / after,
                    Pace::With(other) => places[other],
                } % own.0.len(),
            );
        }
        pieces
            .iter()
            .map(|piece| match *piece {
                Piece::Byte(byte) => byte,
                Piece::List(place) => lists[place].0[places[place]],
            })
            .collect()
    };
    Ok((0..count).map(rule).collect())
}
