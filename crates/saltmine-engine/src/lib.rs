//! saltmine as a library: read [`Accounts`], [`run`] an [`Attack`] on their hashes, and keep what
//! was recovered in a [`Store`].
//!
//! ```
//! use saltmine_candidates::Mask;
//! use saltmine_engine::{Accounts, Attack, Setup, Store, run};
//!
//! let mut accounts = Accounts::default();
//! accounts.read_from(&b"www:$1$$I2o9Z7NcvQAKp7wyCTlia0"[..], "example".as_ref())?;
//! let mask: Mask = "passw?l?l?l".parse()?;
//! let attack = Attack::new(std::sync::Arc::new(mask), "fits a mask");
//! let outcome = run(&accounts.hashes, &attack, &Setup::default(), &mut Store::in_memory()?, |_| {})?;
//! assert_eq!(outcome.targets[0].recovery().unwrap().password, b"password");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accounts;
pub mod audit;
mod error;
mod limits;
pub mod pot;
mod run;
mod store;

pub use accounts::{Account, Accounts, Credential, Details, Kind, ReadOptions};
pub use error::{Error, Result};
pub use limits::Limits;
pub use run::{Attack, Guessing, Learner, OwnGuesses, Source, Split};
pub use run::{End, Event, Forecast, Outcome, Progress, Setup, Target, Work, forecast, run};
pub use run::{TripEvent, find_tripcodes, tripcode_keys};
pub use store::{HashId, PastAudit, PastVerdict, Recovery, Store, UnfinishedRun};
