//! Devices that break in the middle of a run.

use crate::{hash, setup};
use saltmine_candidates::Mask;
use saltmine_devices::gpu::Gpu;
use saltmine_devices::{Cpu, Error, Result, Stop};
use saltmine_engine::{Attack, End, Event, Outcome, Store, Target, run};
use saltmine_schemes::search::{Batch, Hit, Searcher};
use saltmine_schemes::{About, Advice, Cost, Hash, Reading, Scheme, Setting, named};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

type Fault = fn() -> Error;

/// md5crypt, but one kind of device or both fail at their third batch.
struct Flaky {
    on_cpu: Option<Fault>,
    on_gpu: Option<Fault>,
    failures: AtomicUsize,
}

struct Failing {
    scheme: &'static Flaky,
    searcher: Box<dyn Searcher>,
    error: Option<Fault>,
    batches: AtomicUsize,
}

fn md5crypt() -> &'static dyn Scheme {
    named("md5crypt").unwrap()
}

impl Flaky {
    fn wrap(&'static self, searcher: Box<dyn Searcher>, error: Option<Fault>) -> Box<dyn Searcher> {
        Box::new(Failing { scheme: self, searcher, error, batches: 0.into() })
    }
}

impl Searcher for Failing {
    fn width(&self, setting: &Setting) -> usize {
        self.searcher.width(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        match self.error {
            Some(error) if self.batches.fetch_add(1, SeqCst) >= 2 => {
                self.scheme.failures.fetch_add(1, SeqCst);
                return Err(error());
            }
            Some(_) => {}
            // The sound device must not finish the job before the other has failed.
            None => {
                while self.scheme.failures.load(SeqCst) == 0 {
                    std::thread::sleep(std::time::Duration::from_millis(5));
                }
            }
        }
        self.searcher.search(batch, stop)
    }

    fn variant(&self) -> String {
        String::new()
    }
}

impl Scheme for Flaky {
    fn about(&self) -> &About {
        md5crypt().about()
    }

    fn read_setting<'a>(&self, text: &'a str) -> std::result::Result<Reading<'a>, String> {
        md5crypt().read_setting(text)
    }

    fn read_digest(&self, text: &str, hash: &str) -> std::result::Result<Vec<u8>, String> {
        md5crypt().read_digest(text, hash)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        md5crypt().write(setting, digest)
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        md5crypt().new_setting(cost, random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        md5crypt().cost(setting)
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        None
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        md5crypt().reference(password, setting)
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        self.wrap(md5crypt().on_cpu(cpu), self.on_cpu)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<Result<Box<dyn Searcher>>> {
        Some(md5crypt().on_gpu(gpu)?.map(|searcher| self.wrap(searcher, self.on_gpu)))
    }
}

/// Under one salt, every seventh guess is a password, so no tile can be lost unnoticed.
fn attack(
    on_cpu: Option<Fault>,
    on_gpu: Option<Fault>,
    stop: &Stop,
) -> (saltmine_engine::Result<Outcome>, String) {
    let scheme = Box::leak(Box::new(Flaky { on_cpu, on_gpu, failures: 0.into() }));
    let passwords = (0..10_000).step_by(7).map(|n| format!("{n:04}")).chain(["none".into()]);
    let hashes =
        Vec::from_iter(passwords.map(|password| Hash { scheme, ..hash(&password, "$1$") }));
    let attack = Attack::new(Arc::new("?d?d?d?d".parse::<Mask>().unwrap()), "");
    let (mut notices, mut setup) = (String::new(), setup(&["cpu", "opencl"]));
    setup.options.threads = std::num::NonZero::new(1);
    setup.stop = stop.clone();
    let listen = |event: Event<'_>| {
        if let Event::Notice(notice) = event {
            notices += notice;
        }
    };
    (run(&hashes, &attack, &setup, &mut Store::in_memory().unwrap(), listen), notices)
}

#[test]
fn the_tiles_of_a_device_that_fails_are_done_by_the_other_with_a_notice() {
    let (full, lost): (Fault, Fault) =
        (|| Error::OutOfMemory, || Error::Driver { call: "a launch", cause: "no card".into() });
    for (on_cpu, on_gpu, notice) in [
        (
            None,
            Some(lost),
            "opencl:0 failed at md5crypt, so other devices take over: a launch failed: no card",
        ),
        (
            None,
            Some(full),
            "opencl:0 failed at md5crypt, so other devices take over: out of memory",
        ),
        (Some(full), None, "cpu failed at md5crypt, so other devices take over: out of memory"),
    ] {
        let (outcome, notices) = attack(on_cpu, on_gpu, &Stop::default());
        let Outcome { progress, targets, .. } = outcome.unwrap();
        assert_eq!((progress.recovered, progress.hashes, &notices[..]), (1429, 10_000, notice));
        assert_eq!(targets.last(), Some(&Target::Withstood(10_000)));
    }
    let (outcome, _) = attack(Some(full), Some(full), &Stop::default());
    assert_eq!(outcome.unwrap_err().to_string(), "out of memory");
}

#[test]
fn a_compiler_that_an_interrupt_breaks_is_not_blamed() {
    static STOP: LazyLock<Stop> = LazyLock::new(Stop::default);
    let interrupted: Fault = || {
        STOP.request();
        Error::Compile("its file is gone".into())
    };
    let (outcome, notices) = attack(Some(interrupted), Some(interrupted), &STOP);
    assert_eq!((outcome.unwrap().end, &notices[..]), (End::Interrupted, ""));
}
