//! An expression on SIMD lanes. Masks are swept, words of one length go together and meet each salt
//! in turn, and other pairs wait for more of their lengths.

mod compress;
mod light;
mod machine;

use super::circuit::{Circuit, Input};
use crate::functions::Md5;
use crate::search::plan::{Costs, Plan, Sweep};
use machine::{Machine, Units};
use saltmine_core::kdf::digest::Form;
use saltmine_core::kdf::expression::{Expression, Lengths};
use saltmine_core::{Batch, Formula, Hit, MAX_PASSWORD, Salt};
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_search::{Searcher, on_cpu, search_spelled};
use std::collections::BTreeMap;
use std::ops::Range;

/// Fewer guesses do not repay a plan for each salt, or one for all.
pub const LEAST_FRAMED: usize = 1 << 16;
const LEAST_SWEPT: usize = 2048;
/// Fewer words leave too many lanes idle.
const LEAST_GROUP: usize = 40;
const ALL_WORDS: Range<usize> = 0..MAX_PASSWORD;

pub const LANES: usize = 64;
/// Three vectors do not divide the lanes, so the last may reach past them.
const ROOM: usize = 80;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [u32; ROOM]);

impl Row {
    pub fn splat(word: u32) -> Self {
        Self([word; ROOM])
    }
}

pub fn searcher(expression: Expression, cpu: &Cpu) -> Box<dyn Searcher> {
    let units = Units::new(expression, cpu);
    let variant = units.to_string();
    let search = move |batch: &Batch<'_>, stop: &Stop| {
        let search = || Search {
            expression,
            units: &units,
            stop,
            machines: BTreeMap::new(),
            hits: Vec::new(),
        };
        let costs =
            Costs { steps: |_| 64, setup: 800.0, lanes: LANES as u64, longest_loop: u64::MAX };
        if let Some(Formula::Mask(mask)) = batch.guesses.formula()
            && batch.range.len() >= LEAST_SWEPT
            && !batch.paired
            && let Some(plan) = Plan::new(mask, batch, Form::Plain, &costs)
        {
            return search().sweep(&plan, batch);
        }
        search_spelled(batch, stop, |batch| search().try_spelled(batch))
    };
    on_cpu(variant, |_| LANES, search)
}

/// Word `number` of `text`, little-endian.
#[inline]
fn word_of(text: &[u8], number: usize) -> u32 {
    let rest = &text[4 * number..];
    let short = || rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    rest.first_chunk().map_or_else(short, |&whole| u32::from_le_bytes(whole))
}

/// The machines for an expression's first value and for its step, at some lengths.
struct Machines<'a>(Machine<'a>, Option<(Machine<'a>, bool)>);

impl Machines<'_> {
    #[inline]
    fn load(&mut self, input: Input, words: Range<usize>, fill: impl Fn(usize, &mut Row)) {
        self.1.iter_mut().for_each(|(step, _)| step.load(input, words.clone(), &fill));
        self.0.load(input, words, fill);
    }

    fn share_salt(&mut self, salt: &Salt) {
        self.load(Input::Salt, ALL_WORDS, |word, row| {
            row.0[..LANES].fill(word_of(&salt.setting.salt, word))
        });
    }

    /// Passes each lane whose digest passes the filter of its `salt` to `visit`.
    #[inline]
    fn run<'s>(
        &mut self,
        lanes: usize,
        salt: impl Fn(usize) -> &'s Salt,
        stop: &Stop,
        mut visit: impl FnMut(usize),
    ) -> Result<()> {
        let mut judge = |low: &Row, high: &Row| {
            // Without a branch, the reads overlap.
            let passes = |lane: usize| u64::from(salt(lane).filter.bitmap().passes(low.0[lane]));
            let passed = (0..lanes).fold(0, |all, lane| all | passes(lane) << lane);
            let key = |lane: usize| u64::from(low.0[lane]) | u64::from(high.0[lane]) << 32;
            let lanes =
                (0..lanes).take_while(|_| passed != 0).filter(|lane| passed >> lane & 1 == 1);
            lanes.filter(|&lane| salt(lane).filter.passes(key(lane))).for_each(&mut visit);
        };
        self.0.run();
        let Some((step, sums)) = &mut self.1 else {
            let mut words = self.0.output();
            words.next().zip(words.next()).into_iter().for_each(|(low, high)| judge(low, high));
            return stop.check();
        };
        let mut last = Vec::from_iter(self.0.output().copied());
        let mut sum = [last[0], last[1]];
        for _ in 0..Expression::of(salt(0).setting.kdf).steps() {
            step.load(Input::Last, ALL_WORDS, |word, row| *row = last[word]);
            step.run();
            last.iter_mut().zip(step.output()).for_each(|(row, next)| *row = *next);
            for (sum, last) in sum.iter_mut().zip(&last).filter(|_| *sums) {
                sum.0.iter_mut().zip(last.0).for_each(|(sum, word)| *sum ^= word);
            }
            stop.check()?;
        }
        let digest = if *sums { &sum[..] } else { &last };
        judge(&digest[0], &digest[1]);
        stop.check()
    }
}

struct Search<'a> {
    expression: Expression,
    units: &'a Units,
    stop: &'a Stop,
    machines: BTreeMap<(usize, usize), Machines<'a>>,
    hits: Vec<Hit>,
}

impl<'a> Search<'a> {
    /// Takes out the machines for these lengths.
    fn take(&mut self, (password, salt): (usize, usize)) -> Machines<'a> {
        let Expression { first, repeat } = self.expression;
        let lengths = Lengths { password, salt, last: self.expression.bytes() };
        let machine = |term| Machine::new(self.units, Circuit::new(term, lengths));
        let new =
            || Machines(machine(first), repeat.map(|repeat| (machine(repeat.step), repeat.sums)));
        self.machines.remove(&(password, salt)).unwrap_or_else(new)
    }

    /// Passes `visit` each salt of `batch` with its place, and machines that have it and the `passwords`.
    fn with_each_salt(
        &mut self,
        batch: &Batch<'_>,
        (length, passwords): (usize, &[Row]),
        mut visit: impl FnMut(&mut Machines<'a>, usize, &Salt, &mut Vec<Hit>) -> Result<()>,
    ) -> Result<()> {
        let mut place = 0;
        for alike in batch.salts.chunk_by(|a, b| a.setting.salt.len() == b.setting.salt.len()) {
            let lengths = (length, alike[0].setting.salt.len());
            let mut machines = self.take(lengths);
            machines.load(Input::Password, ALL_WORDS, |word, row| *row = passwords[word]);
            for salt in alike {
                machines.share_salt(salt);
                visit(&mut machines, place, salt, &mut self.hits)?;
                place += 1;
            }
            self.machines.insert(lengths, machines);
        }
        Ok(())
    }

    /// The plan's function only gives the order of bytes.
    fn sweep(mut self, plan: &Plan<Md5>, batch: &Batch<'_>) -> Result<Vec<Hit>> {
        let (blank, varying, stop, mut fixed) =
            (plan.blank(b""), plan.varying, self.stop, [Row::splat(0); 16]);
        for Sweep { lanes, values } in plan.sweeps(batch.range.clone()) {
            for first in lanes.clone().step_by(LANES) {
                let count = LANES.min((lanes.end - first) as usize);
                for lane in 0..count {
                    let words = plan.fixed(blank, first + lane as u64);
                    fixed.iter_mut().zip(words).for_each(|(row, word)| row.0[lane] = word);
                }
                self.with_each_salt(
                    batch,
                    (plan.length(), &fixed),
                    |machines, place, salt, hits| {
                        values.clone().try_for_each(|value| {
                            let bits = plan.values[value];
                            let with_value =
                                |_, row: &mut Row| row.0 = fixed[varying].0.map(|word| word ^ bits);
                            machines.load(Input::Password, varying..varying + 1, with_value);
                            let hit = |lane: usize| Hit {
                                salt: place,
                                guess: plan.guess(first + lane as u64, value),
                            };
                            machines.run(count, |_| salt, stop, |lane| hits.push(hit(lane)))
                        })
                    },
                )?;
            }
        }
        Ok(self.hits)
    }

    fn try_spelled(mut self, batch: &Batch<'_>) -> Result<Vec<Hit>> {
        let (mut waiting, stop) = (BTreeMap::<_, Vec<Hit>>::new(), self.stop);
        for (stretch, length) in batch.guesses.lengths(batch.range.clone()) {
            let mut rows = vec![Row::splat(0); length.div_ceil(4)];
            for first in stretch.clone().step_by(LANES) {
                let group = first..stretch.end.min(first + LANES);
                if group.len() >= LEAST_GROUP && !batch.paired {
                    batch.guesses.try_for_each(group.clone(), |guess, word| {
                        rows.iter_mut()
                            .zip(0..)
                            .for_each(|(row, i)| row.0[guess - first] = word_of(word, i));
                        Ok(())
                    })?;
                    self.with_each_salt(batch, (length, &rows), |machines, place, salt, hits| {
                        machines.run(
                            group.len(),
                            |_| salt,
                            stop,
                            |lane| hits.push(Hit { salt: place, guess: first + lane }),
                        )
                    })?;
                    continue;
                }
                for pair in group
                    .flat_map(|guess| batch.salts_of(guess).map(move |salt| Hit { salt, guess }))
                {
                    let setting = &batch.salts[pair.salt].setting;
                    let lengths = (length, setting.salt.len());
                    let pairs =
                        waiting.entry((lengths, Expression::of(setting.kdf).steps())).or_default();
                    pairs.push(pair);
                    if pairs.len() == LANES {
                        self.try_pairs(batch, lengths, &std::mem::take(pairs))?;
                    }
                }
            }
        }
        let mut left = waiting.iter().filter(|(_, pairs)| !pairs.is_empty());
        left.try_for_each(|(&(lengths, _), pairs)| self.try_pairs(batch, lengths, pairs))?;
        Ok(self.hits)
    }

    fn try_pairs(
        &mut self,
        batch: &Batch<'_>,
        lengths: (usize, usize),
        pairs: &[Hit],
    ) -> Result<()> {
        let (mut machines, salt) =
            (self.take(lengths), |lane: usize| batch.salts[pairs[lane].salt]);
        // Many salts meet one guess, which is then spelled once.
        let mut passwords = Vec::with_capacity(LANES * lengths.0);
        for alike in pairs.chunk_by(|a, b| a.guess == b.guess) {
            passwords.extend(batch.guesses.get(alike[0].guess).repeat(alike.len()));
        }
        machines.load(Input::Password, ALL_WORDS, |word, row| {
            row.0
                .iter_mut()
                .zip(passwords.chunks(lengths.0))
                .for_each(|(lane, text)| *lane = word_of(text, word));
        });
        machines.load(Input::Salt, ALL_WORDS, |word, row| {
            (0..pairs.len()).for_each(|lane| row.0[lane] = word_of(&salt(lane).setting.salt, word));
        });
        machines.run(pairs.len(), salt, self.stop, |lane| self.hits.push(pairs[lane]))?;
        self.machines.insert(lengths, machines);
        Ok(())
    }
}
