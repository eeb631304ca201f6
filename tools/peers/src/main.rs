//! Benchmarks saltmine beside Debian's hashcat, John the Ripper, libxcrypt and `argon2`, on the
//! same machine in the same run, and prints the ratios as a Markdown table.

mod cases;
mod cpu_peers;
mod hashcat;
mod job;
mod saltmine;

use anyhow::{Context, Result, ensure};
use cases::{CASES, Case};
use clap::{Parser, ValueEnum};
use cpu_peers::CpuPeer;
use hashcat::Hashcat;
use job::Job;
use saltmine::Saltmine;
use std::path::PathBuf;
use std::process::Command;

/// On a shared machine the two programs take turns, and each keeps its best.
const CPU_TURNS: usize = 5;

#[derive(Parser)]
#[command(about)]
struct Peers {
    /// cpu compares one core with libxcrypt, John or argon2; cuda and opencl compare with hashcat
    #[arg(long, value_delimiter = ',', default_value = "cpu")]
    device: Vec<String>,
    /// Only these schemes
    #[arg(long, value_delimiter = ',')]
    scheme: Vec<String>,
    /// The password lengths for the one-salt shape
    #[arg(long, value_delimiter = ',', default_value = "7,12,20")]
    length: Vec<usize>,
    /// The shapes of job
    #[arg(long, value_delimiter = ',', default_value = "one-salt,many-salts,rules,start-up")]
    shape: Vec<Shape>,
    /// The saltmine program
    #[arg(long, default_value = "target/release/saltmine")]
    saltmine: PathBuf,
    /// The hashcat program
    #[arg(long, default_value = "hashcat")]
    hashcat: PathBuf,
    /// The file whose first rules are used
    #[arg(long, default_value = "/usr/share/hashcat/rules/dive.rule")]
    rules: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shape {
    /// The steady rate of a mask against one hash
    OneSalt,
    /// A whole job of 1,000 salts and a wordlist
    ManySalts,
    /// A million NT hashes, and a wordlist by 10,000 rules, on a GPU
    Rules,
    /// A whole job of one hash and ten words, with kernels cached
    StartUp,
}

/// A rate in hashes a second, and who reached it.
type Figure = (String, f64);

fn main() -> Result<()> {
    let peers = Peers::parse();
    println!("| scheme | job | device | saltmine, H/s | peer | peer, H/s | ratio |");
    println!("|---|---|---|---|---|---|---|");
    let is_wanted =
        |case: &&Case| peers.scheme.is_empty() || peers.scheme.contains(&case.name.into());
    for shape in &peers.shape {
        for case in CASES.iter().filter(is_wanted) {
            match shape {
                Shape::OneSalt => peers.one_salt(case),
                Shape::ManySalts => peers.many_salts(case),
                Shape::Rules => peers.rules(case),
                Shape::StartUp => peers.start_up(case),
            }?;
        }
    }
    Ok(())
}

impl Peers {
    fn ours(&self, case: &Case) -> impl Iterator<Item = Saltmine<'_>> {
        self.device.iter().map(|device| Saltmine {
            program: &self.saltmine,
            device,
            scheme: case.name,
        })
    }

    /// What `measure` gives for hashcat, if a GPU is asked for and hashcat has the scheme.
    fn theirs(
        &self,
        case: &Case,
        measure: impl FnOnce(Hashcat<'_>) -> Result<Figure>,
    ) -> Result<Option<Figure>> {
        let mode = case.hashcat_mode.filter(|_| self.device.iter().any(|device| device != "cpu"));
        mode.map(|mode| measure(Hashcat { program: &self.hashcat, mode, on_cpu: false }))
            .transpose()
    }

    fn one_salt(&self, case: &Case) -> Result<()> {
        for &length in &self.length[..if case.length_matters { self.length.len() } else { 1 }] {
            let hash = self.ours(case).next().context("no device")?.hash(case.setting)?;
            let hashcat = self.theirs(case, |hashcat| {
                hashcat.mask_rate(case.for_hashcat.unwrap_or(&hash), length)
            })?;
            let on_core = || {
                let rate = case.cpu_peer.rate((case.setting, &hash), length, &self.hashcat)?;
                Ok((case.cpu_peer.to_string(), rate))
            };
            for ours in self.ours(case) {
                let (row, peers) = ((case, ours.device), (&hashcat, &on_core as _));
                let job = format!("one salt, length {length}");
                compare(row, &job, || ours.mask_rate(case.setting, length), peers)?;
                if case.name == "tripcode" {
                    compare(row, "a prefix, beside recovery", || ours.prefix_rate(), peers)?;
                }
            }
        }
        Ok(())
    }

    fn many_salts(&self, case: &Case) -> Result<()> {
        let Some(many) = case.many_salts else { return Ok(()) };
        let hash = self
            .ours(case)
            .next()
            .context("no device")?
            .hash(&[many.prefix, job::SALT].concat())?;
        let job_of = |words: usize| Job::of_salts(&hash, (1000, many.salt_length), words);
        let for_cards = job_of(if self.device == ["cpu"] { 0 } else { many.words })?;
        let (for_core, hashcat) = (
            job_of(many.words_on_cpu)?,
            self.theirs(case, |hashcat| hashcat.job_rate(&for_cards))?,
        );
        for ours in self.ours(case) {
            let (job, words) = if ours.device == "cpu" {
                (&for_core, many.words_on_cpu)
            } else {
                (&for_cards, many.words)
            };
            let on_core = || match case.cpu_peer {
                CpuPeer::John(format) => Ok(("John".into(), cpu_peers::john(format, true)?)),
                _ => Ok(("itself on one salt".into(), ours.mask_rate(&job.first_hash, 7)?)),
            };
            let name = format!("1,000 salts × {words} words");
            compare(
                (case, ours.device),
                &name,
                || Ok(ours.job_rates(job)?[0]),
                (&hashcat, &on_core),
            )?;
        }
        Ok(())
    }

    fn rules(&self, case: &Case) -> Result<()> {
        if case.name != "nt" || self.device == ["cpu"] {
            return Ok(());
        }
        let job = Job::of_rules(1_000_000, 20_000_000, (&self.rules, 10_000))?;
        let hashcat = self.theirs(case, |hashcat| hashcat.job_rate(&job))?;
        for ours in self.ours(case).filter(|ours| ours.device != "cpu") {
            let name = "1,000,000 targets, 20,000,000 words × 10,000 rules";
            print_row(case, name, ours.device, ours.job_rates(&job)?[1], hashcat.clone());
        }
        Ok(())
    }

    fn start_up(&self, case: &Case) -> Result<()> {
        for ours in self.ours(case) {
            let hash = ours.hash(case.setting)?;
            let seconds = ours.whole_job(&Job::of_hashes(&[hash], 10)?)?.1;
            println!(
                "| {} | one hash, ten words | {} | {seconds:.2} s | | | |",
                case.name, ours.device
            );
        }
        Ok(())
    }
}

/// Prints our rate beside hashcat's, or on the CPU beside that of the peer that it takes turns with.
fn compare(
    (case, device): (&Case, &str),
    job: &str,
    ours: impl Fn() -> Result<f64>,
    (hashcat, on_core): (&Option<Figure>, &dyn Fn() -> Result<Figure>),
) -> Result<()> {
    if device != "cpu" {
        print_row(case, job, device, ours()?, hashcat.clone());
        return Ok(());
    }
    let (mut rate, mut peer) = (0f64, Figure::default());
    for _ in 0..CPU_TURNS {
        rate = rate.max(ours()?);
        peer = on_core().map(|(name, rate)| (name, rate.max(peer.1)))?;
    }
    print_row(case, job, "one core", rate, Some(peer));
    Ok(())
}

fn print_row(case: &Case, job: &str, device: &str, rate: f64, peer: Option<Figure>) {
    let peer = peer.map_or("none | |".into(), |(name, peer)| {
        format!("{name} | {} | {:.2}", scaled(peer), rate / peer)
    });
    println!("| {} | {job} | {device} | {} | {peer} |", case.name, scaled(rate));
}

/// Three significant digits, such as `81.0 M`.
fn scaled(rate: f64) -> String {
    let power = (rate.log10() / 3.0).clamp(0.0, 3.0) as usize;
    let rate = rate / 1000f64.powi(power as i32);
    let decimals = 2 - rate.log10().clamp(0.0, 2.0) as usize;
    format!("{rate:.decimals$}{}", ["", " k", " M", " G"][power])
}

/// The standard output of `command`, which may end with any code since crackers use them freely.
fn output_of(command: &mut Command) -> Result<String> {
    let output =
        command.output().with_context(|| format!("running {:?}", command.get_program()))?;
    ensure!(!output.stdout.is_empty(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
