use super::Exit;
use crate::calculator::fit::{Budget, fit, is_the_systems, login_seconds};
use crate::calculator::paste::{self, Paste};
use crate::calculator::{Comparison, GUESSES, Rating, html};
use crate::destination::Destination;
use crate::measure::Measure;
use crate::setting::read_beginning;
use crate::{attacker, flags, output};
use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use saltmine_devices::{Choice, Cpu, Device};
use saltmine_engine::{Limits, Setup};
use saltmine_formats::{Advice, Scheme, Setting};
use std::time::Duration;

/// Of the passwords that are guessed.
const LENGTH: usize = 8;

#[derive(clap::Args)]
pub struct Cost {
    /// Rate these hashes or settings, such as '$y$j9T$', instead of searching within a budget
    #[arg(value_name = "HASH", conflicts_with_all = ["latency", "memory"])]
    hashes: Vec<String>,
    /// How long a login may take
    #[arg(long, value_name = "TIME", default_value = "100ms", value_parser = latency)]
    latency: Duration,
    /// How much memory a login may take; several sizes draw a curve
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_delimiter = ',', value_parser = size)]
    memory: Vec<u64>,
    /// What an hour of this machine costs, in any currency
    #[arg(long, value_name = "PRICE", value_parser = price)]
    price_per_hour: Option<f64>,
    #[command(flatten)]
    schemes: flags::Schemes,
    /// How long to measure each rate
    #[arg(long, default_value = "1s", value_parser = flags::duration)]
    time: Duration,
    /// Also write a page with a plot, or JSON: a name that ends in .html or .json
    #[arg(long, value_name = "FILE", value_parser = report)]
    report: Vec<Destination>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    devices: flags::Devices,
}

fn latency(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text).ok();
    let time = time.filter(|time| (0.001..=10.0).contains(&time.as_secs_f64()));
    time.context("expected a time from 1ms to 10s")
}

fn size(text: &str) -> Result<u64> {
    let bytes = text.parse().ok().map(|ByteSize(bytes)| bytes).filter(|&bytes| bytes >= 1024);
    bytes.context("expected a size of at least 1KiB, with its unit, such as 64MiB")
}

fn price(text: &str) -> Result<f64> {
    let price = text.parse().ok().filter(|price: &f64| price.is_normal() && *price > 0.0);
    price.context("expected a number above zero, such as 2.50")
}

fn report(text: &str) -> Result<Destination> {
    Destination::new(text, &["html", "json"])
}

/// A setting to rate.
struct Subject {
    scheme: &'static Scheme,
    setting: Setting,
    login_seconds: f64,
    /// What sets it, unless it was given.
    paste: Vec<Paste>,
}

impl Cost {
    pub fn run(self) -> Result<Exit> {
        self.report.iter().try_for_each(|report| report.check(&[]))?;
        let options = self.devices.options();
        let devices =
            Choice::open_all(&self.devices.choices, &options, &mut |note| output::note(note))?;
        let cards = Vec::from_iter(devices.iter().filter_map(Device::info));
        let gpu = cards
            .iter()
            .map(|card| card.name.clone())
            .reduce(|all, name| format!("{all} + {name}"));
        let cards =
            Vec::from_iter(cards.iter().map(|card| Choice::Gpu(card.api, Some(card.index))));

        let (subjects, unfit) =
            if self.hashes.is_empty() { self.fitted()? } else { (self.given()?, Vec::new()) };
        ensure!(!subjects.is_empty(), "no costs fit the budget; raise --latency or --memory");
        let (count, mut ratings) = (subjects.len(), Vec::new());
        for (number, subject) in (1..).zip(subjects) {
            output::note(format_args!("Measuring {}, {number} of {count}.", subject.scheme.name));
            ratings.push(self.rate(subject, &cards)?);
        }
        ratings.sort_by(|a, b| a.hashes_per_second.total_cmp(&b.hashes_per_second));
        let comparison = Comparison {
            latency_seconds: self.hashes.is_empty().then_some(self.latency.as_secs_f64()),
            cpu: Cpu::name(),
            cpu_threads: Cpu::new(&options).threads,
            reference_gpu: gpu.is_none().then_some(attacker::CARD),
            gpu,
            price_per_hour: self.price_per_hour,
            ratings,
            unfit,
        };
        if self.json { output::json(&comparison) } else { comparison.print() }?;
        for report in &self.report {
            report.write(&[], |out| match report.format {
                "html" => html::write(&comparison, out),
                _ => output::write_json(out, &comparison),
            })?;
        }
        Ok(Exit::Success)
    }

    fn given(&self) -> Result<Vec<Subject>> {
        let subject = |text: &String| {
            let (scheme, setting) = read_beginning(self.schemes.only(), text)?;
            Limits::new(None).check(setting.kdf.cost())?;
            Ok(Subject {
                scheme,
                login_seconds: login_seconds(scheme, &setting),
                setting,
                paste: Vec::new(),
            })
        };
        self.hashes.iter().map(subject).collect()
    }

    /// Also returns the names of the schemes that nothing fits.
    fn fitted(&self) -> Result<(Vec<Subject>, Vec<&'static str>)> {
        let (seconds, mut subjects, mut unfit) =
            (self.latency.as_secs_f64(), Vec::new(), Vec::new());
        let memory = self.memory.iter().copied().max().unwrap_or_default();
        Limits::new(None).check(saltmine_formats::Cost { seconds, memory })?;
        let mut schemes = self.schemes.list().to_vec();
        schemes.retain(|scheme| {
            scheme.extras.costs.is_some()
                && !scheme.extras.is_of_files
                && (self.schemes.are_named() || !scheme.extras.is_one_products)
        });
        ensure!(
            !schemes.is_empty(),
            "that scheme has no cost to choose; give one of its hashes to rate"
        );
        output::note("Timing logins.");
        for scheme in schemes {
            let (name, mut own): (_, Vec<Subject>) = (scheme.name, Vec::new());
            for &memory in &self.memory {
                let time = |setting: &Setting| login_seconds(scheme, setting);
                let Some(fitted) = fit(scheme, Budget { seconds, memory }, time) else { continue };
                let memory_of = |setting: &Setting| setting.kdf.cost().memory;
                if own.iter().all(|other| memory_of(&other.setting) != memory_of(&fitted.setting)) {
                    let paste = paste::lines_to_paste(scheme, fitted.cost, &fitted.setting);
                    own.push(Subject {
                        scheme,
                        setting: fitted.setting,
                        login_seconds: fitted.seconds,
                        paste,
                    });
                }
            }
            unfit.extend(own.is_empty().then_some(name));
            subjects.append(&mut own);
        }
        Ok((subjects, unfit))
    }

    fn rate(&self, subject: Subject, cards: &[Choice]) -> Result<Rating> {
        let Subject { scheme, setting, login_seconds, paste } = subject;
        let measure = |devices: Vec<Choice>| {
            let setup = Setup { devices, ..self.devices.setup(None) };
            Measure { setup, length: LENGTH, time: self.time }
                .rate(scheme, std::slice::from_ref(&setting))
        };
        let cpu = measure(vec![Choice::Cpu])?.0;
        // Costs that are too large for the GPU are left to the CPU.
        let gpu = ((!cards.is_empty()).then(|| measure(cards.into())).transpose()?)
            .filter(|(_, work)| work.iter().all(|work| work.longest_launch.is_some()))
            .map(|(rate, _)| rate);
        let reference = attacker::rate(setting.kdf).filter(|_| cards.is_empty());
        let (best, advice) =
            (cpu.max(gpu.or(reference).unwrap_or_default()), (scheme.advice)(setting.kdf));
        let seconds_per_billion = GUESSES / best;
        let standing = match advice {
            _ if scheme.extras.is_research_design => "research design",
            Some(Advice::Outdated(_) | Advice::Imposed(..)) => "outdated",
            _ => "deployed",
        };
        let in_words = |advice: Advice| match advice {
            Advice::Outdated(reason) => format!("Outdated: {reason}."),
            Advice::Imposed(reason, remedy) => format!("Outdated: {reason}. {remedy}"),
            Advice::LowCost(remedy) => format!("The cost is low. {remedy}"),
        };
        Ok(Rating {
            scheme: scheme.name,
            standing,
            costs: setting.kdf.describe(),
            login_seconds,
            login_by: if is_the_systems(scheme) { "libxcrypt" } else { "saltmine" },
            reference_gpu_hashes_per_second: reference,
            memory_bytes: setting.kdf.cost().memory,
            cpu_hashes_per_second: cpu,
            gpu_hashes_per_second: gpu,
            gpu_advantage: gpu.map(|rate| rate / cpu),
            hashes_per_second: best,
            seconds_per_billion,
            price_per_billion: self
                .price_per_hour
                .map(|price| price * seconds_per_billion / 3600.0),
            advice: advice.map(in_words),
            // What an audit would complain of is not offered.
            paste: if advice.is_none() { paste } else { Vec::new() },
        })
    }
}
