//! What a password hash costs its defender, and what it costs an attacker with this machine.

pub mod fit;
pub mod html;
pub mod paste;
mod plot;

use crate::{attacker, output};
use indicatif::HumanBytes;
use paste::Paste;
use serde::Serialize;
use std::io;

/// The guesses that times and prices are given for.
pub const GUESSES: f64 = 1e9;

#[derive(Serialize)]
pub struct Comparison {
    /// The budget, unless given hashes were rated.
    pub latency_seconds: Option<f64>,
    pub cpu: String,
    pub cpu_threads: usize,
    pub gpu: Option<String>,
    /// Without one, the card whose figures stand in.
    pub reference_gpu: Option<&'static str>,
    pub price_per_hour: Option<f64>,
    /// The costliest to attack first.
    pub ratings: Vec<Rating>,
    /// The schemes whose lowest costs exceed the budget.
    pub unfit: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Rating {
    pub scheme: &'static str,
    /// `deployed`, `outdated` or `research design`.
    pub standing: &'static str,
    pub costs: String,
    pub login_seconds: f64,
    /// `libxcrypt`, or `saltmine` for its own portable code.
    pub login_by: &'static str,
    pub memory_bytes: u64,
    pub cpu_hashes_per_second: f64,
    pub gpu_hashes_per_second: Option<f64>,
    pub gpu_advantage: Option<f64>,
    pub reference_gpu_hashes_per_second: Option<f64>,
    /// On the faster device, as are the time and price.
    pub hashes_per_second: f64,
    pub seconds_per_billion: f64,
    pub price_per_billion: Option<f64>,
    pub advice: Option<String>,
    pub paste: Vec<Paste>,
}

const HEADINGS: [&str; 11] = [
    "scheme",
    "standing",
    "costs",
    "login",
    "memory",
    "CPU",
    "GPU",
    "GPU/CPU",
    "H100 (estimate)",
    "10⁹ guesses",
    "price",
];

/// Three significant digits, or all that come before the point.
fn figure(number: f64) -> String {
    match 2.0 - number.log10().floor() {
        ..1.0 => output::large_number(number),
        decimals => format!("{number:.*}", decimals.min(9.0) as usize),
    }
}

impl Rating {
    fn has_remarks(&self) -> bool {
        self.advice.is_some() || !self.paste.is_empty()
    }

    fn cells(&self) -> [String; 11] {
        let memory = Some(self.memory_bytes).filter(|&bytes| bytes > 0);
        [
            self.scheme.into(),
            self.standing.into(),
            self.costs.clone(),
            format!("{} ms", figure(1e3 * self.login_seconds)),
            memory.map(|bytes| HumanBytes(bytes).to_string()).unwrap_or_default(),
            output::rate(self.cpu_hashes_per_second),
            self.gpu_hashes_per_second.map(output::rate).unwrap_or_default(),
            self.gpu_advantage.map(|times| figure(times) + "×").unwrap_or_default(),
            self.reference_gpu_hashes_per_second.map(output::rate).unwrap_or_default(),
            output::seconds(self.seconds_per_billion),
            self.price_per_billion.map(figure).unwrap_or_default(),
        ]
    }
}

impl Comparison {
    /// What the figures mean, a sentence or two each.
    fn notes(&self) -> Vec<String> {
        let threads = output::count(self.cpu_threads, "thread", "threads");
        let devices = match &self.gpu {
            Some(gpu) => format!("Measured on {gpu}, and on {threads} of {}.", self.cpu),
            None => format!(
                "No GPU was used. The CPU's figures are from {threads} of {}. An attacker has a GPU, so the \
                 ranking, the times and the prices follow saltmine's own figures from an {}, scaled to these costs.",
                self.cpu,
                attacker::CARD
            ),
        };
        let has_research = self.ratings.iter().any(|rating| rating.standing == "research design");
        let timers = match self.ratings.iter().any(|rating| rating.login_by == "libxcrypt") {
            true => "this system's libxcrypt where that has the scheme, and else by portable code",
            false => "portable code",
        };
        let choice = self.latency_seconds.map(|_| {
            match self.ratings.iter().find(|rating| !rating.paste.is_empty()) {
                Some(Rating { scheme, costs, .. }) => format!(
                    "The best that a program offers within this budget is {}.",
                    output::setting(scheme, costs)
                ),
                None => "Nothing here can be recommended; raise --latency or --memory.".into(),
            }
        });
        let notes = [
            choice,
            Some(devices),
            Some(format!(
                "A login is one hash on one thread, by {timers}. Time yours before relying on it."
            )),
            has_research.then(|| {
                "The research designs are for comparison: no login program offers them.".into()
            }),
            (!self.unfit.is_empty())
                .then(|| format!("No costs fit the budget: {}.", self.unfit.join(", "))),
        ];
        notes.into_iter().flatten().collect()
    }

    pub fn print(&self) -> io::Result<()> {
        let headings = HEADINGS.map(str::to_uppercase);
        output::table(
            headings.each_ref().map(String::as_str),
            self.ratings.iter().map(Rating::cells),
        )?;
        output::line(format_args!("\n{}", self.notes().join("\n")))?;
        for rating in self.ratings.iter().filter(|rating| rating.has_remarks()) {
            output::line(format_args!("\n{} {}", rating.scheme, rating.costs))?;
            rating.advice.iter().try_for_each(|advice| output::line(format_args!("  {advice}")))?;
            for Paste { place, text } in &rating.paste {
                output::line(format_args!("  {place}:\n    {}", text.replace('\n', "\n    ")))?;
            }
        }
        Ok(())
    }
}
