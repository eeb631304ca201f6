//! The steady rate of a real attack by mask, in which every password differs and every stage takes part.

use crate::output;
use anyhow::{Context, Result, bail};
use saltmine_candidates::Mask;
use saltmine_devices::{Options, When};
use saltmine_engine::{Attack, Event, Progress, Setup, Store, Target, Work};
use saltmine_schemes::search::plant::cheap_setting;
use saltmine_schemes::{Hash, Scheme, Setting};
use std::sync::Arc;
use std::time::Duration;

/// The time that batches are given to grow to their full size.
const WARM_UP: Duration = Duration::from_millis(700);

pub struct Measure {
    pub setup: Setup,
    /// Of the passwords.
    pub length: usize,
    pub time: Duration,
}

impl Measure {
    /// The hashes a second under `settings`, with tuned kernels, and what each device did.
    pub fn rate(
        self,
        scheme: &'static dyn Scheme,
        settings: &[Setting],
    ) -> Result<(f64, Vec<Work>)> {
        let template = Hash::new(scheme, b"", cheap_setting(scheme, 0));
        let with = |setting: &Setting| Hash { setting: setting.clone(), ..template.clone() };
        // The places that vary are those that the scheme counts.
        let varying = scheme.about().significant(&vec![0; self.length]).len();
        let mask: Mask = ("?a".repeat(varying) + &"x".repeat(self.length - varying)).parse()?;
        let options =
            Options { specialise: When::Upfront, tune: When::Upfront, ..self.setup.options };
        let setup = Setup { options, ..self.setup };

        let (mut first, mut warm, mut rate): (Option<Duration>, Option<Progress>, _) =
            (None, None, None);
        let listen = |event: Event<'_>| match event {
            Event::Notice(notice) => output::note(format_args!("Note: {notice}.")),
            Event::Progress(now) if now.hashes > 0 && rate.is_none() => match &warm {
                None if now.hashes_at > *first.get_or_insert(now.hashes_at) + WARM_UP => {
                    warm = Some(now.clone())
                }
                Some(then) if now.hashes_at >= then.hashes_at + self.time => {
                    let seconds = (now.hashes_at - then.hashes_at).as_secs_f64();
                    rate = Some((now.hashes - then.hashes) as f64 / seconds);
                    setup.stop.request();
                }
                _ => {}
            },
            _ => {}
        };
        let (hashes, attack) =
            (Vec::from_iter(settings.iter().map(with)), Attack::new(Arc::new(mask), ""));
        let outcome =
            saltmine_engine::run(&hashes, &attack, &setup, &mut Store::in_memory()?, listen)?;
        if let Target::Refused(cause) = &outcome.targets[0] {
            bail!("{}: {cause}", scheme.about().name);
        }
        Ok((rate.context("the passwords ran out; raise --length")?, outcome.work))
    }
}
