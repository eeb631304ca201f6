//! A copy in one file. Digests are spread evenly, so a sorted one takes a read or two for each.

use super::folder::NAMING_DIGITS;
use super::line::{self, Digest};
use super::{Answer, Kind, look_up_all};
use saltmine_core::input::Lines;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::ControlFlow::Continue;
use std::path::Path;

const BLOCK: u64 = 4096;
/// A smaller one is read through, which shows every fault.
const LEAST_TO_SEEK: u64 = 32 << 20;
const SAMPLES: u64 = 1024;
/// Among digests that are spread evenly, a gap of so many times the mean does not happen.
const WIDEST_GAP: f64 = 40.0;
/// With fewer, no gap is wide enough to tell, and none needs to be.
const FEWEST_ENTRIES: u64 = 100;
/// After so many reads, the digests are not spread as was thought, and halving is surer.
const GUESSED_READS: usize = 5;

fn read(file: &mut File, start: u64) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(BLOCK as usize + 1);
    file.seek(SeekFrom::Start(start))?;
    file.take(BLOCK).read_to_end(&mut text).map(|_| text)
}

pub fn kind(path: &Path) -> io::Result<Kind> {
    if !path.metadata()?.is_file() {
        return Err(line::is_no_copy());
    }
    let head = read(&mut File::open(path)?, 0)?;
    line::kind(&head, 0).ok_or_else(|| match line::kind(&head, NAMING_DIGITS) {
        Some(_) => io::Error::other("it is one of the files of a copy; give their folder"),
        None => line::is_no_copy(),
    })
}

pub fn look_up(path: &Path, kind: Kind, wanted: &[Digest]) -> io::Result<Answer> {
    match (path.metadata()?.len() >= LEAST_TO_SEEK).then(|| seek_all(path, kind, wanted)) {
        Some(Err(error)) if error.kind() != ErrorKind::InvalidData => Err(error),
        Some(Ok(answer)) => Ok(answer),
        _ => read_through(path, kind, wanted),
    }
}

/// The sum of those of `gaps` that are too wide for so many `entries`.
fn lacking(gaps: impl IntoIterator<Item = f64>, entries: u64) -> f64 {
    gaps.into_iter().filter(|gap| gap * entries as f64 > WIDEST_GAP).sum()
}

fn read_through(path: &Path, kind: Kind, wanted: &[Digest]) -> io::Result<Answer> {
    let (mut answer, mut last, mut gaps) = (Answer::default(), Digest::default(), Vec::new());
    let expected = path.metadata()?.len() / (kind.digits() as u64 + 5);
    Lines::new(File::open(path)?, BLOCK as usize).visit(|text| {
        let text = line::trimmed(text.unwrap_or(b"?"));
        let Some((digest, count)) = line::read(text, kind) else {
            answer.bad_lines += u64::from(!text.is_empty());
            return Continue(());
        };
        answer.entries += 1;
        answer.is_unsorted |= digest < last;
        gaps.extend(
            Some(digest.share() - last.share())
                .filter(|&gap| !answer.is_unsorted && lacking([gap], expected) > 0.0),
        );
        answer.found.extend(
            wanted.binary_search(&digest).ok().filter(|_| count > 0).map(|place| (place, count)),
        );
        last = digest;
        Continue(())
    })?;
    answer.lacking = match answer.entries {
        ..FEWEST_ENTRIES => 1.0,
        _ if answer.is_unsorted => 0.0,
        entries => lacking(gaps.into_iter().chain([1.0 - last.share()]), entries),
    };
    Ok(answer)
}

/// A place between two lines, and a digest that no line before it is above and none after it below.
#[derive(Clone, Copy)]
struct Bound(u64, Digest);

/// Some whole lines, in order, and where they begin and end.
struct Block(Vec<(Digest, u64)>, Bound, Bound);

/// Seeking cannot be trusted in such a file.
fn disorder() -> io::Error {
    ErrorKind::InvalidData.into()
}

struct Seeker {
    file: File,
    size: u64,
    kind: Kind,
}

impl Seeker {
    fn open(path: &Path, kind: Kind) -> io::Result<Self> {
        Ok(Self { file: File::open(path)?, size: path.metadata()?.len(), kind })
    }

    /// The lines from `offset` on.
    fn block(&mut self, offset: u64) -> io::Result<Block> {
        let start = offset.saturating_sub(1);
        let text = read(&mut self.file, start)?;
        let after = |line_end: Option<usize>| line_end.map(|end| end + 1).ok_or_else(disorder);
        let first = if offset == 0 { 0 } else { after(memchr::memchr(b'\n', &text))? };
        let (whole, is_last) =
            (after(memchr::memrchr(b'\n', &text))?, start + text.len() as u64 == self.size);
        let entries: Option<Vec<_>> =
            line::lines(&text[first..whole]).map(|text| line::read(text, self.kind)).collect();
        let mut entries = entries.ok_or_else(disorder)?;
        // The last line may have no end, or be cut short.
        entries.extend(line::read(line::trimmed(&text[whole..]), self.kind).filter(|_| is_last));
        let (&(lowest, _), &(highest, _)) =
            entries.first().zip(entries.last()).ok_or_else(disorder)?;
        let (low, high) = (
            Bound(start + first as u64, lowest),
            Bound(if is_last { self.size } else { start + whole as u64 }, highest),
        );
        entries.is_sorted().then_some(Block(entries, low, high)).ok_or_else(disorder)
    }

    /// Looks between `low` and the end, and moves `low` up to where it looked last.
    fn find(&mut self, digest: &Digest, low: &mut Bound) -> io::Result<Option<u64>> {
        let mut high = Bound(self.size, Digest([0xff; 20]));
        for reads in 0.. {
            let part = if reads < GUESSED_READS {
                (digest.share() - low.1.share()) / (high.1.share() - low.1.share())
            } else {
                0.5
            };
            let Some(span @ 1..) = high.0.checked_sub(low.0) else { break };
            let before = ((span as f64 * part) as u64)
                .saturating_sub(BLOCK / 2)
                .min(span.saturating_sub(BLOCK / 2));
            let Block(entries, start, end) =
                self.block((low.0 + before).min(self.size - BLOCK / 2))?;
            if start.1 > high.1 || end.1 < low.1 {
                return Err(disorder());
            } else if *digest < start.1 {
                high = start;
            } else if *digest > end.1 {
                *low = end;
            } else {
                *low = start;
                return Ok(entries
                    .iter()
                    .find(|(own, count)| own == digest && *count > 0)
                    .map(|(_, count)| *count));
            }
        }
        Ok(None)
    }
}

fn seek_all(path: &Path, kind: Kind, wanted: &[Digest]) -> io::Result<Answer> {
    let mut seeker = Seeker::open(path, kind)?;
    let (size, step) = (seeker.size, (seeker.size - BLOCK) as f64 / SAMPLES as f64);
    let samples: Vec<Block> = (0..=SAMPLES)
        .map(|number| seeker.block((step * number as f64) as u64 + number / SAMPLES * BLOCK / 2))
        .collect::<io::Result<_>>()?;
    if !samples.is_sorted_by(|a, b| a.2.1 <= b.1.1) {
        return Err(disorder());
    }
    let (lines, bytes) = samples.iter().fold((0, 0), |sums, Block(own, start, end)| {
        (sums.0 + own.len() as u64, sums.1 + end.0 - start.0)
    });
    let entries = (size as f64 * lines as f64 / bytes as f64) as u64;
    let mut steps =
        Vec::from_iter(samples.windows(2).map(|two| two[1].1.1.share() - two[0].1.1.share()));
    steps.sort_by(f64::total_cmp);
    let usual = steps[steps.len() / 2];
    let holes = steps.iter().filter(|&&step| step > 1.5 * usual).map(|step| step - usual);
    let ends = [samples[0].1.1.share(), 1.0 - samples[SAMPLES as usize].2.1.share()];
    let reader = || {
        let (mut seeker, mut low) = (Seeker::open(path, kind)?, Bound(0, Digest::default()));
        Ok(move |digest: &Digest| seeker.find(digest, &mut low))
    };
    Ok(Answer {
        found: look_up_all(wanted, reader)?,
        entries,
        lacking: lacking(holes.chain(ends), entries),
        ..Answer::default()
    })
}
