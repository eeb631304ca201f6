//! A scheme as plain data.

use crate::sources::System;
use crate::{Encoder, Hash, Parts};
use saltmine_core::{CostScale, Kdf, Malformed, Setting, Verifier};
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

/// A way of storing passwords. Schemes are equal if their names are.
#[derive(Clone)]
pub struct Scheme {
    /// Its name on the command line and in the store: lower-case, and never to change.
    pub name: &'static str,
    /// Where it is met.
    pub summary: &'static str,
    /// What its hashes begin with. Empty if they have no marker.
    pub prefixes: &'static [&'static str],
    /// Some work of its family, which new hashes have unless [`Extras::new`] says otherwise.
    pub kdf: Kdf,
    /// Reads its text. The setting is checked afterwards.
    pub read: fn(&Scheme, &str) -> Result<Reading, Malformed>,
    /// Writes a hash in its usual spelling.
    pub write: fn(&Hash) -> String,
    /// Why new passwords should not be hashed with some work, if so.
    pub advice: fn(Kdf) -> Option<Advice>,
    /// What shows that it is read and computed rightly.
    pub vector: Vector,
    /// What only some schemes have.
    pub extras: Extras,
}

/// A hash that another program made, or that a standard gives.
#[derive(Clone, Copy, Debug)]
pub struct Vector {
    /// That program or standard.
    pub source: &'static str,
    /// The password.
    pub password: &'static str,
    /// The hash's text.
    pub hash: &'static str,
}

type Recognise = fn(&Scheme, &str) -> bool;
type Lock = fn(&[u8], &Setting) -> Arc<dyn Verifier>;

/// What only some schemes have. Write those fields, and then `..Extras::NONE`.
#[derive(Clone)]
pub struct Extras {
    /// hashcat's modes, and then John the Ripper's names where those are not its own.
    pub aliases: &'static [&'static str],
    /// Its cost setting.
    pub costs: Option<CostScale>,
    /// The setting of a new hash, from a cost on that scale and random bytes.
    pub new: fn(&Scheme, u32, [u8; 16]) -> Setting,
    /// Whether some text is meant as one of its hashes, sound or not.
    pub claims: Recognise,
    /// Whether some text could be one of its hashes that nothing marks as such.
    pub fits: Recognise,
    /// What it does to a password.
    pub encoder: &'static Encoder,
    /// The other hash that some program writes as just this text.
    pub twin: fn(&Hash, &str) -> Option<Hash>,
    /// The hashes that another program may mean by this one, given its password.
    pub namesakes: fn(&Hash, &[u8]) -> Vec<Hash>,
    /// The hashes of stretches of the password, if those can be attacked on their own.
    pub parts: fn(&Hash) -> Option<Parts>,
    /// For a locked file: some content, encrypted under a password and a setting.
    pub lock: Option<Lock>,
    /// Whether its hashes are read from locked files alone, so that it makes no real one.
    pub is_of_files: bool,
    /// A warning about what its line gives away of a locked file, if that is anything.
    pub line_holds: &'static str,
    /// The system that a file is from if it has this scheme.
    pub implies: Option<System>,
    /// The systems that offer nothing stronger.
    pub best_on: &'static [System],
    /// Whether it exists on paper alone: no login program offers it.
    pub is_research_design: bool,
    /// Whether only its own product writes it, so that nobody chooses it for new passwords.
    pub is_one_products: bool,
    /// Where its salt comes from.
    pub salting: Salting,
    /// Raised when a fault that missed passwords is mended, which voids the stored progress.
    pub revision: u32,
}

impl Extras {
    /// It is known by its prefixes, takes passwords as they are, and has a fixed cost.
    pub const NONE: Self = Self {
        aliases: &[],
        costs: None,
        new: |scheme, _, random| {
            Setting::new(scheme.kdf, &random[..random.len().min(*scheme.kdf.salt_lengths().end())])
        },
        claims: |scheme, text| scheme.prefixes.iter().any(|prefix| text.starts_with(prefix)),
        fits: |_, _| false,
        encoder: &Encoder::AS_TYPED,
        twin: |_, _| None,
        namesakes: |_, _| Vec::new(),
        parts: |_| None,
        lock: None,
        is_of_files: false,
        line_holds: "",
        implies: None,
        best_on: &[],
        is_research_design: false,
        is_one_products: false,
        salting: Salting::Own,
        revision: 0,
    };
}

/// Where a scheme's salt comes from. Only a [construction](crate::construction) has it elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Salting {
    /// The hash's own text.
    Own,
    /// The field beside it.
    Beside,
    /// The same, in hex.
    BesideInHex,
    /// The same, in base 64.
    BesideInBase64,
    /// The account's name.
    Name,
}

/// What is wrong with a way of hashing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    /// No setting makes the scheme safe, for this reason.
    Outdated(&'static str),
    /// The same, and it is not for the administrator to choose another: this mends it.
    Imposed(&'static str, &'static str),
    /// The cost is too low, and this mends it.
    LowCost(&'static str),
}

/// What a hash's text says.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The work and the salt.
    pub setting: Setting,
    /// What the right password gives. Text that ends after its setting serves to make new hashes.
    pub digest: Result<Vec<u8>, Malformed>,
    /// A locked file's content.
    pub verifier: Option<Arc<dyn Verifier>>,
    /// What was odd about the setting, and how it was taken.
    pub warning: Option<String>,
}

impl Reading {
    /// That of a stored hash with nothing odd about it.
    pub fn new(
        kdf: impl Into<Kdf>,
        salt: impl Into<Vec<u8>>,
        digest: Result<Vec<u8>, Malformed>,
    ) -> Self {
        Self { setting: Setting::new(kdf, salt), digest, verifier: None, warning: None }
    }
}

impl Scheme {
    /// Whether `text` is meant as one of its hashes, sound or not.
    pub fn claims(&self, text: &str) -> bool {
        (self.extras.claims)(self, text)
    }

    /// Whether `text` could be one of its hashes that nothing marks as such.
    pub fn fits(&self, text: &str) -> bool {
        (self.extras.fits)(self, text)
    }

    /// What follows whichever of its prefixes `text` begins with.
    pub fn after_prefix<'a>(&self, text: &'a str) -> Result<&'a str, Malformed> {
        self.prefixes
            .iter()
            .find_map(|prefix| text.strip_prefix(prefix))
            .ok_or(Malformed::Prefix(self.prefixes))
    }

    /// Reads `text`, whose setting must be sound.
    pub fn reading(&self, text: &str) -> Result<Reading, Malformed> {
        let reading = (self.read)(self, text)?;
        reading.setting.check().map(|()| reading)
    }

    /// A setting for new hashes. `cost` is within [`Extras::costs`], or unused if there are none.
    pub fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        (self.extras.new)(self, cost, random)
    }

    /// The cost that benchmarks customarily use, and zero if it has none.
    pub fn usual_cost(&self) -> u32 {
        self.extras.costs.as_ref().map_or(0, |costs| costs.usual)
    }

    /// The lowest cost, and zero if it has none.
    pub fn least_cost(&self) -> u32 {
        self.extras.costs.as_ref().map_or(0, |costs| *costs.range.start())
    }

    /// How many bytes of a password count, if not all.
    pub fn significant_bytes(&self) -> Option<usize> {
        self.kdf.significant_bytes().filter(|_| self.extras.encoder.change.is_none())
    }

    /// The part of `password` that counts.
    pub fn significant<'a>(&self, password: &'a [u8]) -> &'a [u8] {
        &password[..password.len().min(self.significant_bytes().unwrap_or(usize::MAX))]
    }

    /// The passwords that a search tries for `guess`, as they are to be reported.
    pub fn passwords_in(&self, guess: &[u8]) -> Vec<Vec<u8>> {
        let reported = self.extras.encoder.reported;
        reported.map_or_else(|| vec![self.significant(guess).into()], |reported| reported(guess))
    }

    /// The usual digest of `password`, by the reference.
    pub fn digest(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        setting.derive(&self.extras.encoder.input(password))
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl Ord for Scheme {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(other.name)
    }
}

impl PartialOrd for Scheme {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Scheme {}

impl std::hash::Hash for Scheme {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
