use super::Exit;
use crate::output::{self, note};
use crate::{flags, progress};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use saltmine_engine::{End, TripEvent, find_tripcodes, tripcode_keys};
use saltmine_formats::Pattern;
use serde_json::json;
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 all found, 1 out of time, 2 error, 130 interrupted.")]
pub struct Trip {
    /// Regular expressions, of which any may match: '^abc' is a prefix, 'abc$' a suffix, and
    /// 'abc' may stand anywhere
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Let letters match in either case
    #[arg(short, long)]
    ignore_case: bool,
    /// How many tripcodes to find
    #[arg(long, value_name = "N", default_value = "1")]
    count: NonZero<usize>,
    /// Stop after this long, such as 20s or 2h
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    devices: flags::Devices,
}

impl Trip {
    pub fn run(self) -> Result<Exit> {
        let pattern = Arc::new(Pattern::new(&self.patterns, self.ignore_case)?);
        let (tries, count) = (1.0 / pattern.chance(), self.count.get());
        note(format_args!("One key in {} matches.", output::large_number(tries)));
        if tries > tripcode_keys() {
            note("That is more than there are keys, so most likely none does.");
        }
        let setup = self.devices.setup(self.time);
        progress::stop_on_signals(&setup.stop)?;
        let bar =
            ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{wide_msg}")?);

        let (started, mut first_batch, mut has_forecast) = (Instant::now(), None, false);
        let (mut found, mut tried, mut speed, mut printed) = (Vec::new(), 0, 0.0, Ok(()));
        let end = find_tripcodes(&pattern, count, &setup, |event| {
            let is_due = match event {
                TripEvent::Started(devices) => {
                    return note(format_args!("Using {}.", devices.join(", ")));
                }
                TripEvent::Notice(notice) => return note(format_args!("Note: {notice}.")),
                TripEvent::Progress { hashes, rate } => {
                    (tried, speed) = (hashes, rate);
                    bar.set_message(format!(
                        "{}, {} of {count} found",
                        output::rate(rate),
                        found.len()
                    ));
                    first_batch.get_or_insert_with(Instant::now).elapsed() > progress::SETTLING
                }
                TripEvent::Found { .. } => true,
            };
            if is_due && !std::mem::replace(&mut has_forecast, true) {
                let (time, rate) =
                    (output::seconds(tries * count as f64 / speed), output::rate(speed));
                bar.suspend(|| note(format_args!("Expected time: {time}, at {rate}.")));
            }
            if let TripEvent::Found { tripcode, key } = event {
                found.push(json!({ "tripcode": tripcode, "key": key }));
                if !self.json && printed.is_ok() {
                    printed = bar.suspend(|| output::line(format_args!("{tripcode}\t{key}")));
                    printed.is_err().then(|| setup.stop.request());
                }
            }
        });
        bar.finish_and_clear();
        let (end, ()) = (end?, printed?);
        if self.json {
            let seconds = started.elapsed().as_secs_f64();
            output::json(&json!({ "found": found, "hashes": tried, "seconds": seconds }))?;
        }
        Ok(match end {
            End::Finished => Exit::Success,
            End::OutOfTime => {
                note(format_args!("Out of time, with {} of {count} found.", found.len()));
                Exit::Findings
            }
            End::Interrupted => Exit::Interrupted,
        })
    }
}
