//! Devices that break in the middle of a run.

use crate::{hash, setup};
use saltmine_candidates::{Candidates, Chunk, Cursor, Fingerprint, Mask, Size};
use saltmine_devices::{Device, Error, Result, Stop};
use saltmine_engine::kernels::{Batch, Hit, Searcher};
use saltmine_engine::{Attack, End, Event, Outcome, Setup, Store, Target, Wrapper, run};
use saltmine_formats::Setting;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// What a search does from its third batch on.
type Fault = fn(&Batch<'_>) -> Result<Vec<Hit>>;

#[derive(Debug)]
struct Flaky {
    on_cpu: Option<Fault>,
    on_gpu: Option<Fault>,
    failures: Arc<AtomicUsize>,
}

struct Failing {
    searcher: Box<dyn Searcher>,
    fault: Option<Fault>,
    batches: AtomicUsize,
    failures: Arc<AtomicUsize>,
}

impl Wrapper for Flaky {
    fn wrap(&self, device: &Device, searcher: Box<dyn Searcher>) -> Box<dyn Searcher> {
        let fault = if let Device::Cpu(_) = device { self.on_cpu } else { self.on_gpu };
        Box::new(Failing { searcher, fault, batches: 0.into(), failures: self.failures.clone() })
    }
}

impl Searcher for Failing {
    fn width(&self, setting: &Setting) -> usize {
        self.searcher.width(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        match self.fault {
            Some(fault) if self.batches.fetch_add(1, SeqCst) >= 2 => {
                self.failures.fetch_add(1, SeqCst);
                return fault(batch);
            }
            Some(_) => {}
            // The sound device must not finish the job before the other has failed.
            None => {
                while self.failures.load(SeqCst) == 0 {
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

/// Under one salt, every seventh guess is a password, so no tile can be lost unnoticed.
fn attack(
    on_cpu: Option<Fault>,
    on_gpu: Option<Fault>,
    stop: &Stop,
) -> (saltmine_engine::Result<Outcome>, String) {
    let passwords = (0..10_000).step_by(7).map(|n| format!("{n:04}")).chain(["none".into()]);
    let hashes = Vec::from_iter(passwords.map(|password| hash(&password, "$1$")));
    let attack = Attack::new(Arc::new("?d?d?d?d".parse::<Mask>().unwrap()), "");
    let (mut notices, mut setup) = (String::new(), setup(&["cpu", "opencl"]));
    setup.options.threads = std::num::NonZero::new(1);
    setup.stop = stop.clone();
    setup.wrapper = Some(Arc::new(Flaky { on_cpu, on_gpu, failures: Arc::default() }));
    let listen = |event: Event<'_>| {
        if let Event::Notice(notice) = event {
            notices += notice;
        }
    };
    (run(&hashes, &attack, &setup, &mut Store::in_memory().unwrap(), listen), notices)
}

#[test]
fn the_tiles_of_a_device_that_fails_are_done_by_the_other_with_a_notice() {
    let (full, lost): (Fault, Fault) = (
        |_| Err(Error::OutOfMemory),
        |_| Err(Error::Driver { call: "a launch", cause: "no card".into() }),
    );
    let wrong: Fault =
        |batch| Ok(batch.range.clone().map(|guess| Hit { salt: 0, guess }).collect());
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
        (
            None,
            Some(wrong),
            "opencl:0 failed at md5crypt, so other devices take over: wrong result: a hit fails its filter on the host",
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
    let interrupted: Fault = |_| {
        STOP.request();
        Err(Error::Compile("its file is gone".into()))
    };
    let (outcome, notices) = attack(Some(interrupted), Some(interrupted), &STOP);
    assert_eq!((outcome.unwrap().end, &notices[..]), (End::Interrupted, ""));
}

/// Guesses whose reader panics, on whichever thread asks for them.
struct Unreadable;

impl Candidates for Unreadable {
    fn size(&self) -> Size {
        Size::Unknown
    }

    fn cursor(&self, _: u64) -> std::result::Result<Box<dyn Cursor>, saltmine_candidates::Error> {
        Ok(Box::new(Self))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }
}

impl Cursor for Unreadable {
    fn next(&mut self, _: usize) -> std::result::Result<Option<Chunk>, saltmine_candidates::Error> {
        panic!("in reading")
    }
}

#[derive(Debug)]
struct Unbuildable;

impl Wrapper for Unbuildable {
    fn wrap(&self, _: &Device, _: Box<dyn Searcher>) -> Box<dyn Searcher> {
        panic!("in preparing")
    }
}

#[test]
fn a_panic_in_any_worker_ends_the_run_with_an_error() {
    let (outcome, _) = attack(Some(|_| panic!("in searching")), None, &Stop::default());
    assert_eq!(outcome.unwrap_err().to_string(), "a worker crashed: in searching");

    let crash = |attack: Attack, wrapper: Option<Arc<dyn Wrapper>>| {
        let (setup, store) =
            (Setup { wrapper, ..setup(&["cpu"]) }, &mut Store::in_memory().unwrap());
        run(&[hash("a", "$1$")], &attack, &setup, store, |_| {}).unwrap_err().to_string()
    };
    assert_eq!(crash(Attack::new(Arc::new(Unreadable), ""), None), "a worker crashed: in reading");
    let digits = Attack::new(Arc::new("?d".parse::<Mask>().unwrap()), "");
    assert_eq!(crash(digits, Some(Arc::new(Unbuildable))), "a worker crashed: in preparing");
}
