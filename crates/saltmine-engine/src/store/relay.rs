//! How shards tell each other of their recoveries: each adds files of its own to one folder.

use super::folder::{self, Locking};
use super::{Index, Store, Stored};
use crate::Result;
use crate::error::in_file;
use crate::files::{make_private_folder, read_json, write_json};
use foldhash::HashSet;
use saltmine_candidates::Shard;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// More shards look less often, so that all of them list the folder about 17 times a second.
pub fn exchange_interval(shard: Shard) -> Duration {
    Duration::from_millis(60 * shard.count())
}

/// A reader of the folder.
pub struct Finds {
    folder: PathBuf,
    files_read: HashSet<PathBuf>,
}

impl Finds {
    /// Those of the job in the folder `job`.
    pub fn of(job: &Path) -> Self {
        Self { folder: job.join("finds"), files_read: HashSet::default() }
    }

    /// The records that are new since the last call that succeeded.
    pub fn read(&mut self) -> Result<Vec<Stored>> {
        let (mut paths, mut records) = (Vec::new(), Vec::new());
        for entry in self.folder.read_dir().map_err(in_file(&self.folder))? {
            let path = entry.map_err(in_file(&self.folder))?.path();
            if path.extension().is_some_and(|ending| ending == "json")
                && !self.files_read.contains(&path)
            {
                records.extend(read_json::<Vec<Stored>>(&path)?.into_iter().flatten());
                paths.push(path);
            }
        }
        self.files_read.extend(paths);
        Ok(records)
    }

    pub fn make_folder(&self) -> Result<()> {
        make_private_folder(&self.folder)
    }
}

pub(super) struct Relay {
    shard: Shard,
    finds: Finds,
    /// The number of the store's last recovery that was told.
    told: i64,
    next_exchange: Instant,
    /// Held for as long as the shard runs.
    _lock: File,
}

impl Store {
    /// The store of one shard of the job in the folder `job`. Only one process may have it.
    pub(crate) fn of_shard(job: &Path, shard: Shard) -> Result<Self> {
        let folder = job.join(shard.number().to_string());
        let (path, finds) = (folder.join("lock"), Finds::of(job));
        folder::make_private(&folder)?;
        let lock = File::create(&path).map_err(in_file(&path))?;
        // Some cluster file systems have no such locks, and the shard then runs unguarded.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(in_file(&folder)(format!("shard {shard} is running already")));
        }
        let relay = Relay { shard, finds, told: 0, next_exchange: Instant::now(), _lock: lock };
        // That lock serves for SQLite's own, which such a file system may lack too.
        Ok(Self { relay: Some(relay), ..Self::locked_by(&folder, Locking::None)? })
    }

    /// In a shard's store, if it is time or `is_urgent`: tells of its recoveries, and returns others'.
    pub(crate) fn exchange(&mut self, is_urgent: bool) -> Result<Vec<Stored>> {
        let is_due = |relay: &&Relay| is_urgent || relay.next_exchange <= Instant::now();
        let Some(&Relay { told, .. }) = self.relay.as_ref().filter(is_due) else {
            return Ok(Vec::new());
        };
        let own = self.stored_after(told)?;
        let relay = self.relay.as_mut().expect("a shard's store");
        relay.next_exchange = Instant::now() + exchange_interval(relay.shard);
        if let Some((last, Stored { id, .. })) = own.last() {
            // A resumed shard tells of all again. If a file has this name, it holds no more than that.
            let name = format!("{}-{}.json", relay.shard.number(), hex::encode(id.0));
            write_json(
                &relay.finds.folder.join(name),
                &Vec::from_iter(own.iter().map(|(_, find)| find)),
            )?;
            relay.told = *last;
        }
        let heard = relay.finds.read()?;
        let known = self.stored(&Index::new(Vec::from_iter(heard.iter().map(|find| find.id))))?;
        let is_new = |place: &usize| known.binary_search_by_key(place, |(own, _)| *own).is_err();
        Ok((0..).zip(heard).filter(|(place, _)| is_new(place)).map(|(_, find)| find).collect())
    }
}
