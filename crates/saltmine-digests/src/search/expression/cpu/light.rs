//! The steps between compressions. The compiler makes vectors of their loops, and `steps.h` has their twins.

use super::{LANES, Row};
use crate::search::expression::circuit::Work;
use saltmine_core::kdf::expression::Term;
use saltmine_lanes::{Interleave, Job, Vector};

pub struct Light<'a> {
    pub work: &'a Work,
    pub earlier: &'a [Row],
    pub to: &'a mut [Row],
}

impl Job for Light<'_> {
    type Scalar = u32;
    type Output = ();
    const INTERLEAVE: Interleave = Interleave::always(1);

    fn run<V: Vector<Scalar = u32>>(self) {
        V::outlined(
            #[inline(always)]
            || light(self.work, self.earlier, self.to),
        );
    }
}

#[inline(always)]
fn light(work: &Work, earlier: &[Row], to: &mut [Row]) {
    const ONES: u32 = 0x0101_0101;
    #[inline(always)]
    fn change(to: &mut Row, from: &Row, change: impl Fn(u32, u32) -> u32) {
        for lane in 0..LANES {
            to.0[lane] = change(to.0[lane], from.0[lane]);
        }
    }
    match *work {
        Work::Gather(bytes) => {
            to[0].0[..LANES].fill(u32::from_le_bytes(bytes.map(|byte| byte.flips)));
            // The bytes that move as far from one register move together.
            let moves = std::array::from_fn::<_, 4, _>(|i| {
                bytes[i]
                    .from
                    .map(|(from, place)| (from, 8 * ((4 + i as u32 - u32::from(place)) % 4)))
            });
            for (i, &own) in moves.iter().enumerate() {
                let Some((from, bits)) = own.filter(|_| !moves[..i].contains(&own)) else {
                    continue;
                };
                let mask =
                    u32::from_le_bytes(moves.map(|other| if other == own { 0xff } else { 0 }));
                change(&mut to[0], &earlier[from], |sum, word| sum ^ word.rotate_left(bits) & mask);
            }
        }
        Work::Xor(a, b) => {
            to[0] = earlier[a];
            change(&mut to[0], &earlier[b], |a, b| a ^ b);
        }
        Work::Digits(from, bit) => change(&mut to[0], &earlier[from], |_, word| {
            let values = word >> bit & (15 * ONES);
            let letters = values.wrapping_add(6 * ONES) >> 4 & ONES;
            values.wrapping_add(u32::from(b'0') * ONES).wrapping_add(letters.wrapping_mul(39))
        }),
        Work::Recase(from, first) => {
            let [start, end] = [first, first + 26].map(|letter| u32::from(128 - letter) * ONES);
            change(&mut to[0], &earlier[from], |_, word| {
                let low = word & (127 * ONES);
                word ^ (low.wrapping_add(start) & !low.wrapping_add(end) & !word & (128 * ONES))
                    >> 2
            });
        }
        Work::OldMySql(read) => {
            let ([first, second, sum, byte], [a, b, c, ..]) =
                (read.map(|from| &earlier[from].0), to)
            else {
                unreachable!("it writes three registers")
            };
            for i in 0..LANES {
                [a.0[i], b.0[i], c.0[i]] =
                    Term::old_mysql_step([first[i], second[i], sum[i]], byte[i]);
            }
        }
        Work::Read(..) | Work::Compress(..) => unreachable!("the machine does these"),
    }
}
