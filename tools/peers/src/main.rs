//! Benchmarks saltmine beside Debian's hashcat, John the Ripper, libxcrypt and `argon2`, on the
//! same machine in the same run, and writes the figures, the performance page's table and its plot.

mod cases;
mod cpu_peers;
mod hashcat;
mod job;
mod page;
mod plot;
mod rate;
mod saltmine;

use anyhow::{Context, Result, ensure};
use cases::{CASES, Case, WORDS_ON_A_CORE};
use clap::{Parser, ValueEnum};
use hashcat::Hashcat;
use job::{Guesses, Job};
use page::{Page, Row, ratio, scaled};
use rate::Rate;
use saltmine::Saltmine;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

#[derive(Parser)]
#[command(about)]
struct Peers {
    /// cpu alone, or cuda and perhaps an OpenCL device, as in cuda,opencl:1
    #[arg(long, value_delimiter = ',', default_value = "cpu")]
    device: Vec<String>,
    /// Only these schemes
    #[arg(long, value_delimiter = ',')]
    scheme: Vec<String>,
    /// The shapes of job
    #[arg(long, value_delimiter = ',', default_value = "mask,words,list,rules,start-up")]
    shape: Vec<Shape>,
    /// The longest that a program runs a job
    #[arg(long, default_value_t = 5)]
    seconds: u64,
    /// The programs take so many turns, and each keeps its best. The first fills their caches
    #[arg(long, default_value_t = 3)]
    turns: usize,
    /// The page to bring up to date
    #[arg(long, default_value = "docs/performance.md")]
    page: PathBuf,
    /// The saltmine program
    #[arg(long, default_value = "target/release/saltmine")]
    saltmine: PathBuf,
    /// The hashcat program
    #[arg(long, default_value = "hashcat")]
    hashcat: PathBuf,
    /// The folder of hashcat's rules
    #[arg(long, default_value = "/usr/share/hashcat/rules")]
    rules: PathBuf,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Shape {
    /// One hash by a mask, and on a card also many NT hashes
    Mask,
    /// 1,000 hashes by a short wordlist of mixed lengths
    Words,
    /// One hash by a long wordlist: NT or md5crypt on a card, and LM or a tripcode on a core
    List,
    /// A long wordlist by rules
    Rules,
    /// The time of one hash and ten words
    StartUp,
}

/// A peer's name, and what it reached.
type NamedRate = (&'static str, Rate);

/// How many of the cases have their start timed.
const STARTS: usize = 7;

fn main() -> Result<()> {
    let peers = Peers::parse();
    ensure!(
        peers.is_on_core() || !peers.device.contains(&"cpu".into()),
        "measure the core in a run of its own"
    );
    let mut page = Page::read(&peers.page)?;
    let hardware = peers.ours().next().context("no device")?.hardware()?;
    page.name(if peers.is_on_core() { "core" } else { "card" }, &hardware);
    for (place, case) in CASES.iter().enumerate() {
        let is_wanted = peers.scheme.is_empty() || peers.scheme.contains(&case.name.into());
        for &shape in peers
            .shape
            .iter()
            .filter(|&&shape| is_wanted && (shape != Shape::StartUp || place < STARTS))
        {
            for (name, targets, guesses) in peers.jobs(case, shape) {
                let hashes = match peers.hashcat(case).filter(|_| case.is_locked) {
                    Some(hashcat) => vec![hashcat.example()?],
                    None => case.hashes(targets),
                };
                let (job, row) = (Job::new(case, hashes, guesses)?, page.row(case.name, &name));
                match shape {
                    Shape::StartUp => peers.start_up(&job, row),
                    _ => peers.measure(&job, row, hardware.contains("H100")),
                }
                .with_context(|| format!("{}, {name}", case.name))?;
                println!("{}", page::line(row));
                page.write()?;
            }
        }
    }
    page.write()
}

impl Peers {
    fn is_on_core(&self) -> bool {
        self.device == ["cpu"]
    }

    fn ours(&self) -> impl Iterator<Item = Saltmine<'_>> {
        self.device.iter().map(|device| Saltmine {
            program: &self.saltmine,
            device,
            seconds: self.seconds,
        })
    }

    fn hashcat(&self, case: &Case) -> Option<Hashcat<'_>> {
        let (program, on_cpu, seconds) = (&self.hashcat, self.is_on_core(), self.seconds);
        case.hashcat_mode.map(|mode| Hashcat { program, mode, on_cpu, seconds })
    }

    /// Each with its name and its number of hashes.
    fn jobs(&self, case: &Case, shape: Shape) -> Vec<(String, usize, Guesses)> {
        let rules = |words, file, count| Guesses::Rules(words, self.rules.join(file), count);
        let shares_list = self.is_on_core() && case.is_bound_by_reading();
        match shape {
            Shape::Mask if case.is_locked => vec![("mask of 7".into(), 1, Guesses::OnLock)],
            _ if case.is_locked => Vec::new(),
            Shape::Mask => {
                let masks = case
                    .lengths
                    .iter()
                    .map(|&length| (format!("mask of {length}"), 1, Guesses::Mask(length)));
                let prefix = ("trip for a prefix".into(), 1, Guesses::Prefix);
                let many = [("mask, 1,000 targets", 1000), ("mask, a million targets", 1_000_000)]
                    .map(|(name, targets)| (name.into(), targets, Guesses::Mask(7)));
                let many = many.into_iter().filter(|_| case.name == "nt" && !self.is_on_core());
                masks.chain((case.name == "tripcode").then_some(prefix)).chain(many).collect()
            }
            Shape::Words if shares_list => Vec::new(),
            Shape::List if shares_list => vec![("long list".into(), 1, Guesses::Words(30_000_000))],
            Shape::Rules if shares_list => {
                vec![("John's rules".into(), 1, Guesses::JohnsRules(case.words_for_johns_rules()))]
            }
            Shape::Words => {
                let words =
                    case.words.min(if self.is_on_core() { WORDS_ON_A_CORE } else { usize::MAX });
                let power =
                    String::from_iter("⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(case.words.ilog10() as usize));
                vec![(format!("1,000 × 10{power} words"), 1000, Guesses::Words(words))]
            }
            Shape::List => {
                // Reading takes cores of its own, and is the bound only for the fastest schemes.
                let is_wanted = !self.is_on_core() && ["nt", "md5crypt"].contains(&case.name);
                Vec::from_iter(
                    is_wanted.then(|| ("long list".into(), 1, Guesses::Words(300_000_000))),
                )
            }
            Shape::Rules => {
                let many = (
                    "a million, by 10,000 rules".into(),
                    1_000_000,
                    rules(20_000_000, "dive.rule", 10_000),
                );
                let usual = ("rules".into(), 1, rules(10_000_000, "best64.rule", usize::MAX));
                [usual].into_iter().chain((case.name == "nt").then_some(many)).collect()
            }
            Shape::StartUp => vec![("start: cold, cached".into(), 1, Guesses::Words(10))],
        }
    }

    /// The best of each program's turns: ours on each device, and the fastest peer with its name.
    fn race(&self, job: &Job<'_>) -> Result<(Vec<Rate>, Option<NamedRate>)> {
        let (mut rates, mut peers) = (vec![Rate::default(); self.device.len()], Vec::new());
        for _ in 0..self.turns {
            for (rate, ours) in rates.iter_mut().zip(self.ours()) {
                *rate = rate.max(ours.rate(job)?);
            }
            for peer in job.case.cpu_peers.iter().filter(|_| self.is_on_core()) {
                peers.push((peer.name(), Rate::steady(peer.rate(job)?)));
            }
            let is_for_john = matches!(job.guesses, Guesses::JohnsRules(_));
            if let Some(hashcat) = self.hashcat(job.case).filter(|_| !is_for_john) {
                peers.push(("hashcat", hashcat.rate(job)?));
            }
        }
        let fastest = peers.into_iter().max_by(|a, b| a.1.best().total_cmp(&b.1.best()));
        let is_measured = fastest.is_none_or(|(_, rate)| rate.best() > 0.0);
        ensure!(is_measured, "no peer finished a batch; raise --seconds");
        Ok((rates, fastest))
    }

    fn measure(&self, job: &Job<'_>, row: &mut Row, is_h100: bool) -> Result<()> {
        let (rates, peer) = self.race(job)?;
        for (ours, rate) in self.ours().zip(rates) {
            let (rate, cell) = (rate.beside(peer.map(|(_, theirs)| theirs)), cell_of(&ours));
            row[cell] = scaled(rate);
            match (cell, peer) {
                (page::CORE, Some((name, theirs))) => {
                    row[page::CORE_PEER] = format!("{name} {}", scaled(theirs.best()));
                    row[page::CORE_RATIO] = ratio(rate, theirs.best());
                }
                (page::CUDA, Some((_, theirs))) => {
                    row[page::HASHCAT] = scaled(theirs.best());
                    row[page::CARD_RATIO] = ratio(rate, theirs.best());
                }
                (page::CUDA, None) => row[page::HASHCAT] = "none".into(),
                _ => {}
            }
            if let (page::CUDA, Guesses::Mask(7) | Guesses::Prefix, 1) =
                (cell, &job.guesses, job.hashes.len())
            {
                let share = |most: f64| format!("{} ({:.0}%)", scaled(most), 100.0 * rate / most);
                row[page::CEILING] =
                    job.case.ceiling.filter(|_| is_h100).map(share).unwrap_or_default();
            }
        }
        Ok(())
    }

    fn start_up(&self, job: &Job<'_>, row: &mut Row) -> Result<()> {
        let seconds = |[cold, cached]: [f64; 2]| format!("{cold:.2} s, {cached:.2} s");
        for ours in self.ours() {
            let times = cold_and_cached(|cache| ours.time(job, cache))?;
            row[cell_of(&ours)] = seconds(times);
            match (cell_of(&ours), self.hashcat(job.case)) {
                (page::CUDA, Some(hashcat)) => {
                    let theirs = cold_and_cached(|cache| hashcat.time(job, cache))?;
                    let ratios = [0, 1].map(|run| ratio(theirs[run], times[run]));
                    row[page::HASHCAT] = seconds(theirs);
                    row[page::CARD_RATIO] = ratios.join(", ");
                }
                (page::CUDA, None) => row[page::HASHCAT] = "none".into(),
                _ => {}
            }
        }
        Ok(())
    }
}

/// Two times, the first with an empty folder for kernels.
fn cold_and_cached(time: impl Fn(&Path) -> Result<f64>) -> Result<[f64; 2]> {
    let cache = TempDir::new()?;
    Ok([time(cache.path())?, time(cache.path())?])
}

fn cell_of(ours: &Saltmine<'_>) -> usize {
    match ours.device {
        "cpu" => page::CORE,
        device if device.starts_with("cuda") => page::CUDA,
        _ => page::OPENCL,
    }
}

/// The standard output of `command`, which may end with any code since crackers use them freely.
fn output_of(command: &mut Command) -> Result<String> {
    let output =
        command.output().with_context(|| format!("running {:?}", command.get_program()))?;
    ensure!(!output.stdout.is_empty(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
