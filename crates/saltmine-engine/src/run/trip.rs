//! Finds keys whose tripcodes match a pattern.

use super::speed::Speed;
use super::worker::{adopt_thread, hashing_thread, is_from_interrupt, workers_for};
use super::{End, Setup};
use crate::Result;
use crate::kernels::Kernels;
use foldhash::HashSet;
use saltmine_core::{Batch, Block, Column, Filter, Guesses, Pattern, Salt, key_of};
use saltmine_devices::{Choice, Device, Error, Stop, contain_panic};
use saltmine_formats::{Hash, TRIPCODE};
use saltmine_search::Searcher;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

const KEY_BYTES: u32 = 8;
/// Boards escape these, each in its own way, or end the key at them.
const AVOIDED: &[u8] = b"&<>\"'#";
/// About how many matches a batch may hold.
const MOST_MATCHES: f64 = 2000.0;
const TILE_SECONDS: f64 = 0.2;

/// Something that happened in [`find_tripcodes`].
#[derive(Debug)]
pub enum TripEvent<'a> {
    /// These devices were opened, by name and model.
    Started(&'a [String]),
    /// Something for the user to know.
    Notice(&'a str),
    /// A batch is done. Its finds follow.
    Progress {
        /// The keys that have been tried.
        hashes: u64,
        /// How many are tried a second.
        rate: f64,
    },
    /// A match that the reference has confirmed.
    Found {
        /// Its 10 characters.
        tripcode: &'a str,
        /// The key.
        key: &'a str,
    },
}

/// What a worker did in one batch.
struct Done {
    worker: (usize, usize),
    hashes: usize,
    rate: f64,
    keys: Vec<Vec<u8>>,
}

type Reports = SyncSender<saltmine_devices::Result<Done>>;

/// The characters of keys: those that can be typed on any board.
fn alphabet() -> Vec<u8> {
    (b'!'..=b'~').filter(|byte| !AVOIDED.contains(byte)).collect()
}

/// How many keys [`find_tripcodes`] chooses among.
pub fn tripcode_keys() -> f64 {
    (alphabet().len() as f64).powi(KEY_BYTES as i32)
}

/// Tries random keys until `count` different tripcodes have matched `pattern`.
pub fn find_tripcodes(
    pattern: &Arc<Pattern>,
    count: usize,
    setup: &Setup,
    mut listen: impl FnMut(TripEvent<'_>),
) -> Result<End> {
    let notice = &mut |notice: String| listen(TripEvent::Notice(&notice));
    let devices = Choice::open_all(&setup.devices, &setup.options, notice)?;
    listen(TripEvent::Started(&Vec::from_iter(devices.iter().map(Device::description))));
    let (started, stop) = (Instant::now(), Stop::default());
    let (sender, reports) = sync_channel(devices.iter().map(workers_for).sum());
    for device in devices.into_iter().enumerate() {
        let (pattern, sender, stop) = (pattern.clone(), sender.clone(), stop.clone());
        // It is not joined, since the end cannot wait for a compiler.
        let thread = hashing_thread().spawn(move || drive(device, &pattern, &sender, &stop));
        thread.expect("one more thread");
    }

    let (mut found, mut hashes) = (HashSet::default(), 0);
    let mut rates = std::collections::BTreeMap::new();
    let mut collect = || loop {
        if found.len() >= count {
            return Ok(End::Finished);
        } else if setup.stop.is_requested() {
            return Ok(End::Interrupted);
        } else if setup.time.is_some_and(|time| started.elapsed() >= time) {
            return Ok(End::OutOfTime);
        }
        let Ok(report) = reports.recv_timeout(Duration::from_millis(50)) else { continue };
        let done: Done = match report {
            Err(error) if is_from_interrupt(&error, &setup.stop) => continue,
            report => report?,
        };
        rates.insert(done.worker, done.rate);
        hashes += done.hashes as u64;
        listen(TripEvent::Progress { hashes, rate: rates.values().sum() });
        for key in &done.keys {
            let hash = Hash::new(&TRIPCODE, key, TRIPCODE.new_setting(0, [0; 16]));
            if !pattern.matches(key_of(&hash.digest)) {
                return Err(Error::WrongResult("a hit fails its filter on the host".into()).into());
            } else if found.len() < count && found.insert(key_of(&hash.digest)) {
                let (tripcode, key) = (&hash.to_string(), &String::from_utf8_lossy(key));
                listen(TripEvent::Found { tripcode, key });
            }
        }
    };
    let end = collect();
    stop.request();
    end
}

fn drive((index, device): (usize, Device), pattern: &Arc<Pattern>, reports: &Reports, stop: &Stop) {
    let searcher = contain_panic(|| Kernels::of(&TRIPCODE).on(&device));
    let work = |worker: usize| {
        adopt_thread(&device);
        let searcher = searcher.as_deref().map_err(Clone::clone);
        let ended = contain_panic(|| search(searcher?, (index, worker), pattern, reports, stop));
        if let Err(error) = ended {
            // Nobody listens once the search has ended.
            let _ = reports.send(Err(error));
        }
    };
    std::thread::scope(|scope| {
        for worker in 0..workers_for(&device) {
            hashing_thread().spawn_scoped(scope, move || work(worker)).expect("one more thread");
        }
    });
}

fn search(
    searcher: &dyn Searcher,
    worker: (usize, usize),
    pattern: &Arc<Pattern>,
    reports: &Reports,
    stop: &Stop,
) -> saltmine_devices::Result<()> {
    let salt = Salt {
        setting: TRIPCODE.new_setting(0, [0; 16]),
        filter: Filter::matching(pattern.clone()),
    };
    let (alphabet, chance) = (alphabet(), pattern.chance());
    let (width, cost) = (searcher.width(&salt.setting), salt.setting.kdf.cost());
    let mut speed = Speed::new(width, 1, TILE_SECONDS, cost);
    // Each head is random and gives one key at most, so that no key tells of another. Tails are
    // therefore only as many as seldom hold two matches.
    let tail_count = |bytes: u32| (alphabet.len() as u64).pow(bytes);
    let tail_bytes =
        (1..=2).filter(|&bytes| tail_count(bytes) as f64 * chance < 0.2).count() as u32;
    let tails = Arc::new(spelled(0..tail_count(tail_bytes), tail_bytes, &alphabet));
    loop {
        let (start, wanted) =
            (Instant::now(), speed.tile_hashes().min((MOST_MATCHES / chance) as usize));
        let mut random = vec![[0; 8]; (wanted / tails.count()).max(1)];
        getrandom::fill(random.as_flattened_mut()).map_err(|error| {
            Error::Missing(format!("the system gives no random numbers: {error}"))
        })?;
        let heads =
            spelled(random.into_iter().map(u64::from_le_bytes), KEY_BYTES - tail_bytes, &alphabet);
        let (mut guesses, hashes) = (Guesses::default(), heads.count() * tails.count());
        guesses.push(Block { heads, tails: tails.clone(), range: 0..hashes });
        let batch = Batch { salts: &[&salt], guesses: &guesses, range: 0..hashes, paired: false };
        let mut hits = searcher.search(&batch, stop)?;
        hits.sort_unstable();
        hits.dedup_by_key(|hit| hit.guess / tails.count());
        speed.observe(hashes, start.elapsed().as_secs_f64());
        let keys = hits.iter().map(|hit| guesses.get(hit.guess)).collect();
        if reports.send(Ok(Done { worker, hashes, rate: speed.hoped_rate(cost), keys })).is_err() {
            return Ok(());
        }
    }
}

/// The lowest digits of each of `numbers`, in the base of the `alphabet`.
fn spelled(numbers: impl Iterator<Item = u64>, digits: u32, alphabet: &[u8]) -> Column {
    let (mut column, base) = (Column::new(digits as usize), alphabet.len() as u64);
    for mut number in numbers {
        let text = [(); KEY_BYTES as usize].map(|()| {
            let rest = number / base;
            alphabet[(std::mem::replace(&mut number, rest) % base) as usize]
        });
        column.push(&text[..digits as usize]);
    }
    column
}
