//! Tells a deflated stream (RFC 1951) from noise by its first bytes. `deflate.h` is its twin.

struct Bits<'a> {
    bytes: &'a [u8],
    next: usize,
}

impl Bits<'_> {
    /// So many bits, the lowest first.
    fn number(&mut self, count: usize) -> Option<usize> {
        let places = self.next..self.next + count;
        self.next += count;
        let bit = |place: usize| Some(usize::from(self.bytes.get(place / 8)? >> (place % 8) & 1));
        places.rev().try_fold(0, |high, place| Some(high << 1 | bit(place)?))
    }

    /// `start` and then so many bits, the highest first.
    fn code(&mut self, start: usize, count: usize) -> Option<usize> {
        (0..count).try_fold(start, |high, _| Some(high << 1 | self.number(1)?))
    }

    /// A symbol in the fixed code. Every literal is zero.
    fn symbol(&mut self) -> Option<usize> {
        let code = self.code(0, 7)?;
        if code < 24 {
            return Some(256 + code);
        }
        match self.code(code, 1)? {
            ..192 => Some(0),
            code @ ..200 => Some(code + 88),
            _ => self.number(1).map(|_| 0),
        }
    }

    /// There is no verdict if the bytes end first.
    fn is_sound(&mut self) -> Option<bool> {
        let mut written = 0;
        loop {
            let (is_last, kind) = (self.number(1)? == 1, self.number(2)?);
            match kind {
                0 => {
                    self.next = self.next.next_multiple_of(8);
                    return Some(self.number(16)? ^ self.number(16)? == 0xffff);
                }
                2 => {
                    // The code of the lengths must be complete.
                    let count = (self.number(14)? >> 10) + 4;
                    let share = |sum, _| Some(sum + (128 >> self.number(3)? & 127));
                    return Some((0..count).try_fold(0, share)? == 128);
                }
                3 => return Some(false),
                _ => {}
            }
            while let symbol @ (0 | 257..) = self.symbol()? {
                if symbol == 0 {
                    written += 1;
                    continue;
                }
                let step = symbol - 257;
                let extra = if step == 28 { 0 } else { (step / 4).saturating_sub(1) };
                let length = 3
                    + (if step < 4 { step } else { (4 + step % 4) << extra })
                    + self.number(extra)?;
                let far = self.code(0, 5)?;
                let extra = (far / 2).saturating_sub(1);
                let distance = 1
                    + (if far < 2 { far } else { (2 + far % 2) << extra })
                    + self.number(extra)?;
                if step > 28 || distance > written {
                    return Some(false);
                }
                written += if step == 28 { 258 } else { length };
            }
            if is_last {
                return Some(self.next + 40 > 8 * self.bytes.len());
            }
        }
    }
}

/// Whether a deflated stream can begin with `bytes`, or be all of them. About one in 500 of noise can.
pub fn may_begin(bytes: &[u8]) -> bool {
    Bits { bytes, next: 0 }.is_sound().unwrap_or(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Read;

    #[test]
    fn every_deflated_text_passes_and_little_noise_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..3000 {
            let letters = rng.u8(1..);
            let mut text = Vec::new();
            while text.len() < round {
                let piece = Vec::from_iter((0..rng.usize(1..9)).map(|_| rng.u8(..letters)));
                text.extend(piece.repeat([1, 1, 2, 70][rng.usize(..4)]));
            }
            let (level, mut packed) = (flate2::Compression::new(rng.u32(..10)), Vec::new());
            flate2::read::DeflateEncoder::new(&text[..], level).read_to_end(&mut packed).unwrap();
            assert!(may_begin(&packed) && may_begin(&packed[..rng.usize(..packed.len())]));
        }
        let noise = |_: &u32| may_begin(&std::array::from_fn::<u8, 64, _>(|_| rng.u8(..)));
        let passed = (0..100_000).filter(noise).count();
        assert!((50..300).contains(&passed), "{passed}");
    }
}
