//! saltmine as a library.
//!
//! | step | with |
//! |---|---|
//! | load targets | [`Accounts::read`], or [`Hash::parse`](schemes::Hash::parse) for single hashes |
//! | choose guesses | [`Attack::new`] over any [`candidates`], or [`audit::Guesses`] for an audit's own |
//! | run | [`run`] or [`run_on`], on the devices and within the time of a [`Setup`] |
//! | receive events | the closure given to [`run`] gets each [`Event`] |
//! | cancel | [`Stop::request`](devices::Stop::request) on a clone of [`Setup::stop`], from any thread |
//! | keep results | a [`Store`], on disk or in memory |
//! | use several machines | [`shards`] |
//!
//! ```
//! use saltmine_engine::{Accounts, Attack, Setup, Store, candidates::Mask, run};
//!
//! let mut accounts = Accounts::default();
//! accounts.read_from(&b"www:$1$$I2o9Z7NcvQAKp7wyCTlia0"[..], "example".as_ref())?;
//! let mask: Mask = "passw?l?l?l".parse()?;
//! let attack = Attack::new(std::sync::Arc::new(mask), "fits a mask");
//! let outcome = run(&accounts.hashes, &attack, &Setup::default(), &mut Store::in_memory()?, |_| {})?;
//! assert_eq!(outcome.targets[0].recovery().unwrap().password, b"password");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # An audit, with events and cancelling
//!
//! ```
#![doc = include_str!("../examples/audit.rs")]
//! ```
//!
//! # A scheme of your own
//!
//! ```
#![doc = include_str!("../examples/own_scheme.rs")]
//! ```

mod accounts;
pub mod audit;
mod error;
pub mod files;
pub mod kernels;
mod limits;
pub mod pot;
mod run;
pub mod shards;
mod store;

pub use saltmine_candidates as candidates;
pub use saltmine_devices as devices;
pub use saltmine_formats as schemes;

pub use accounts::{Account, AccountList, Accounts, Credential, Readings};
pub use error::{Error, Result};
pub use limits::{Limits, TooCostly};
pub use run::{Attack, Guessing, Learner, OwnGuesses, Source, Split};
pub use run::{
    End, Event, Forecast, Outcome, Progress, Setup, Target, Work, Wrapper, forecast, run, run_on,
};
pub use run::{TripEvent, find_tripcodes, tripcode_keys};
pub use saltmine_formats::sources::{Day, Details, Doubt, Kind, ReadOptions, Standing, System};
pub use store::{
    CommandLine, Forgotten, HashId, Keeping, PastAudit, Recovery, Store, Totals, UnfinishedRun,
    Weakness,
};
