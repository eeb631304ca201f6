//! The steady rate of a real attack by mask, in which every password differs and every stage takes part.

use crate::output;
use anyhow::{Context, Result, bail};
use saltmine_candidates::Mask;
use saltmine_devices::{Options, When};
use saltmine_engine::kernels::selftest::cheap_setting;
use saltmine_engine::{Attack, Event, Progress, Setup, Store, Target, Work};
use saltmine_formats::{Hash, Scheme, Setting};
use std::sync::Arc;
use std::time::Duration;

/// The time that batches are given to grow to their full size.
const WARM_UP: Duration = Duration::from_millis(700);
/// A batch that takes this long needs no warming up.
const LONG_BATCH: Duration = Duration::from_secs(3);

pub struct Measure {
    pub setup: Setup,
    /// Of the passwords.
    pub length: usize,
    pub time: Duration,
}

impl Measure {
    /// The hashes a second under `settings`, with tuned kernels, and what each device did.
    pub fn rate(self, scheme: &'static Scheme, settings: &[Setting]) -> Result<(f64, Vec<Work>)> {
        let mut template = Hash::new(scheme, b"", cheap_setting(scheme, 0));
        if scheme.extras.is_of_files {
            // Some guess would have the same key of 40 bits.
            template.digest[0] ^= 1;
        }
        // Hashing under each setting would be slow, but a locked file's content must suit its own.
        let with = |setting: &Setting| match template.verifier {
            Some(_) => Hash::new(scheme, b"", setting.clone()),
            None => template.under(setting.clone()),
        };
        // The places that vary are those that the scheme counts.
        let varying = scheme.significant(&vec![0; self.length]).len();
        let mask: Mask = ("?a".repeat(varying) + &"x".repeat(self.length - varying)).parse()?;
        let options =
            Options { specialise: When::Upfront, tune: When::Upfront, ..self.setup.options };
        let setup = Setup { options, ..self.setup };

        let mut window =
            Window { length: self.time, has_one_device: true, first: None, warm: None };
        let mut rate = None;
        let listen = |event: Event<'_>| match event {
            Event::Started(devices) => window.has_one_device = devices.len() == 1,
            Event::Notice(notice) => output::note(format_args!("Note: {notice}.")),
            Event::Progress(now) if now.is_measured && now.hashes > 0 && rate.is_none() => {
                rate = window.rate_at(now).inspect(|_| setup.stop.request());
            }
            _ => {}
        };
        let (hashes, attack) =
            (Vec::from_iter(settings.iter().map(with)), Attack::new(Arc::new(mask), ""));
        let outcome =
            saltmine_engine::run(&hashes, &attack, &setup, &mut Store::in_memory()?, listen)?;
        if let Target::Refused(cause) = &outcome.targets[0] {
            bail!("{}: {cause}", scheme.name);
        }
        Ok((rate.context("the passwords ran out; raise --length")?, outcome.work))
    }
}

/// The stretch of a run that is measured.
struct Window {
    length: Duration,
    has_one_device: bool,
    first: Option<Progress>,
    warm: Option<Progress>,
}

impl Window {
    /// The rate, once the stretch is over.
    fn rate_at(&mut self, now: &Progress) -> Option<f64> {
        let first = self.first.get_or_insert_with(|| now.clone());
        let since_first = now.hashes_at - first.hashes_at;
        if self.warm.is_none() && since_first > WARM_UP {
            self.warm = Some(if since_first > LONG_BATCH { &*first } else { now }.clone());
        }
        let then =
            self.warm.as_ref().filter(|then| now.hashes_at >= then.hashes_at + self.length)?;
        // A stretch of the clock cuts through other workers' tiles, which can be an eighth of it.
        let time = if self.has_one_device {
            now.working - then.working
        } else {
            now.hashes_at - then.hashes_at
        };
        Some((now.hashes - then.hashes) as f64 / time.as_secs_f64())
    }
}
