//! Running kernels, in launches short enough that no watchdog fires and Ctrl-C answers.
#![expect(unsafe_code)]

use super::arena::Arena;
use super::driver::Function;
use super::{Buffer, Slots};
use super::{Gpu, Info, Usage};
use crate::{Result, Stop};
use parking_lot::{Mutex, MutexGuard};
use std::cell::Cell;
use std::ops::Range;
use std::time::{Duration, Instant};

/// What a launch should take. Its fixed cost, some tens of microseconds, is then lost in noise,
/// and an estimate that is out by a factor of three still stays under 100 ms.
const LAUNCH_SECONDS: f64 = 0.03;
/// How much more work a launch may do than the largest that was timed.
const GROWTH: f64 = 8.0;

/// A compiled kernel.
pub struct Kernel {
    pub(super) function: Box<dyn Function>,
    /// What it takes of a multiprocessor, if the compiler said.
    pub usage: Option<Usage>,
}

/// A kernel's argument.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A pointer to the start of a buffer.
    Buffer(&'a Buffer),
    /// The kernel's `ARENA_PARAMETERS`.
    Slots(&'a Slots),
    /// A number or structure, passed by value.
    Value(&'a [u8]),
}

impl<'a> Argument<'a> {
    /// Passes `value`, which must be laid out as the kernel declares it.
    pub fn value<T: bytemuck::NoUninit>(value: &'a T) -> Self {
        Self::Value(bytemuck::bytes_of(value))
    }
}

/// The sole right to launch kernels on a device, so that timings mean something.
pub struct Turn<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) held: MutexGuard<'a, Held>,
}

/// What comes with the turn.
#[derive(Default)]
pub(super) struct Held {
    pub longest_launch: Duration,
    last_launch_end: Option<Instant>,
    pub arena: Arena,
}

thread_local! {
    static LAUNCHED: Cell<Duration> = Cell::default();
    static OWED: Cell<Duration> = Cell::default();
}

impl Gpu {
    /// The time of all launches that the calling thread has made, without its waits for a turn.
    pub fn time_launched_by_this_thread() -> Duration {
        LAUNCHED.get()
    }

    /// The same, and the time that the device stood idle before each. Over all threads these add up
    /// to the clock's time, however they took turns.
    pub fn time_owed_by_this_thread() -> Duration {
        OWED.get()
    }

    /// Counts the times that a helper [launched](Self::time_launched_by_this_thread) and
    /// [owes](Self::time_owed_by_this_thread) as the calling thread's.
    pub fn take_over([launched, owed]: [Duration; 2]) {
        LAUNCHED.set(LAUNCHED.get() + launched);
        OWED.set(OWED.get() + owed);
    }

    /// Waits until no other thread is launching.
    pub fn turn(&self) -> Turn<'_> {
        Turn { gpu: self, held: self.held.lock() }
    }
}

impl Turn<'_> {
    /// Runs `kernel` to its end on at least `threads` threads, in groups of up to `group`, and
    /// returns how long that took.
    ///
    /// # Safety
    ///
    /// `arguments` must be those that the kernel declares, and with them each thread, the surplus
    /// ones too, must stay within its memory. A CPU's driver runs the kernel inside this process.
    pub unsafe fn launch(
        &mut self,
        kernel: &Kernel,
        threads: usize,
        group: usize,
        arguments: &[Argument<'_>],
    ) -> Result<Duration> {
        // A CPU's OpenCL driver compiles anew for each group size, so there it stays fixed.
        let Info { is_card, units, .. } = self.gpu.info;
        let group = if is_card { even_group(threads, group, units) } else { 8 };
        let group = group.min(kernel.function.max_group());
        // SAFETY: the caller promises the same.
        unsafe { self.launch_groups(kernel, threads.div_ceil(group), group, arguments) }
    }

    /// Like [`launch`](Self::launch), for threads that cooperate in groups of exactly `group`.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_groups(
        &mut self,
        kernel: &Kernel,
        groups: usize,
        group: usize,
        arguments: &[Argument<'_>],
    ) -> Result<Duration> {
        let mut values: Vec<Vec<u8>> = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Buffer(buffer) => values.push(buffer.handle().to_ne_bytes().into()),
                Argument::Slots(slots) => {
                    values.extend(slots.arguments().map(|value| value.to_ne_bytes().into()))
                }
                Argument::Value(bytes) => values.push(bytes.to_vec()),
            }
        }
        let values: Vec<&[u8]> = values.iter().map(Vec::as_slice).collect();
        let start = Instant::now();
        // SAFETY: the caller vouches for the arguments, whose buffers are borrowed until the end.
        unsafe { kernel.function.run(groups, group, &values) }?;
        let end = Instant::now();
        let time = end - start;
        LAUNCHED.set(LAUNCHED.get() + time);
        OWED.set(OWED.get() + (end - self.held.last_launch_end.replace(end).unwrap_or(start)));
        self.held.longest_launch = time.max(self.held.longest_launch);
        Ok(time)
    }
}

/// The largest group that loads the `units` about as evenly as single warps would. Large groups are
/// faster, since their warps start together and share instruction fetches.
fn even_group(threads: usize, mut group: usize, units: usize) -> usize {
    let load = |group: usize| threads.div_ceil(group).div_ceil(units) * group;
    while group > 32 && 15 * load(group) > 16 * load(32) {
        group /= 2;
    }
    group
}

/// What one kernel has shown of its speed, in the caller's own unit of work.
#[derive(Default)]
pub struct Pace(Mutex<Speed>);

#[derive(Clone, Copy, Default)]
struct Speed {
    work_a_second: f64,
    largest_work: f64,
}

impl Pace {
    /// Covers `0..steps` by calls to `launch`, each sized to take a few tens of milliseconds.
    /// One step is `step_work` of work. Returns the time that the launches took.
    pub fn split(
        &self,
        steps: usize,
        step_work: usize,
        stop: &Stop,
        mut launch: impl FnMut(Range<usize>) -> Result<Duration>,
    ) -> Result<Duration> {
        let mut speed = self.0.lock();
        let (mut done, mut total) = (0, Duration::ZERO);
        while done < steps {
            stop.check()?;
            let work = (speed.work_a_second * LAUNCH_SECONDS).min(speed.largest_work * GROWTH);
            let most = ((work / step_work as f64) as usize).max(1);
            // Equal parts, so that no launch is a sliver whose time is all overhead.
            let count = (steps - done).div_ceil((steps - done).div_ceil(most));
            let time = launch(done..done + count)?;
            speed.observe((count * step_work) as f64, time.as_secs_f64());
            done += count;
            total += time;
        }
        Ok(total)
    }

    /// The work a second that `launch` does, once its launches have grown to full length.
    pub fn measure(
        &self,
        step_work: usize,
        mut launch: impl FnMut(Range<usize>) -> Result<Duration>,
    ) -> Result<f64> {
        let mut steps = 1;
        loop {
            let seconds =
                self.split(steps, step_work, &Stop::default(), &mut launch)?.as_secs_f64();
            if seconds > 1.5 * LAUNCH_SECONDS {
                return Ok((steps * step_work) as f64 / seconds);
            }
            steps = (steps as f64 * (2.0 * LAUNCH_SECONDS / seconds).min(GROWTH)).ceil() as usize;
        }
    }
}

impl Speed {
    fn observe(&mut self, work: f64, seconds: f64) {
        let measured = work / seconds;
        // A short launch is mostly overhead, so it can only show that the kernel is faster.
        if measured > self.work_a_second || seconds > LAUNCH_SECONDS / 4.0 {
            self.work_a_second = measured;
        }
        self.largest_work = self.largest_work.max(work);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn launches_cover_every_step_once_and_stay_short_at_any_cost() {
        let pace = Pace::default();
        for (steps, step_work) in [(1000, 10), (999_999, 1000), (5000, 20_000), (1, 1)] {
            let (mut next, mut launches) = (0, 0);
            let total = pace.split(steps, step_work, &Stop::default(), |range| {
                assert_eq!(range.start, next);
                (next, launches) = (range.end, launches + 1);
                let time = Duration::from_nanos((20_000 + 100 * range.len() * step_work) as u64);
                assert!(time < Duration::from_millis(40));
                Ok(time)
            });
            assert_eq!(next, steps);
            assert!(launches < 8 + total.unwrap().as_millis() / 20);
        }
    }

    #[test]
    fn groups_shrink_only_to_spread_the_load() {
        let groups = [1, 32, 256, 384, 100_001].map(|each| even_group(10 * each, 256, 10));
        assert_eq!(groups, [32, 32, 256, 128, 256]);
    }

    #[test]
    fn a_stop_ends_the_launches() {
        let stop = Stop::default();
        let result = Pace::default().split(100, 1, &stop, |range| {
            assert_eq!(range.start, 0);
            stop.request();
            Ok(Duration::from_millis(1))
        });
        assert!(matches!(result, Err(Error::Stopped)));
    }
}
