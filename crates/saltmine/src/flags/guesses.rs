//! The flags for guesses that both an attack and an audit take.

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use saltmine_candidates::{
    Candidates, Chain, Encoding, Like, Pace, Policy, Wordlist, WordlistOptions,
};
use saltmine_engine::Accounts;
use std::path::Path;
use std::sync::Arc;

#[derive(Args, Default)]
pub struct Encodings {
    /// The encoding of the wordlists, such as cp1251 [default: their bytes as they are]
    #[arg(long, value_name = "NAME")]
    wordlist_encoding: Option<Encoding>,
    /// The encoding in which passwords were hashed, such as latin1
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = writable_encoding)]
    pub(super) password_encoding: Encoding,
}

fn writable_encoding(name: &str) -> Result<Encoding> {
    let encoding = Some(name.parse::<Encoding>()?).filter(|encoding| encoding.can_be_written());
    encoding.context("leave it as utf-8: NT makes its own UTF-16")
}

impl Encodings {
    /// Refuses to garble the guesses for schemes that take characters, and not bytes.
    pub fn check(&self, accounts: &Accounts) -> Result<()> {
        let mut schemes = accounts.hashes.iter().map(|hash| hash.scheme);
        match schemes.find(|scheme| scheme.extras.encoder.takes_unicode) {
            Some(name) if self.password_encoding != Encoding::default() => bail!(
                "{name} always takes Unicode, so --password-encoding would miss its passwords; \
                 choose other hashes with --scheme, or give --wordlist-encoding instead"
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn wordlist(&self, paths: &[impl AsRef<Path>]) -> Result<Wordlist> {
        let options = WordlistOptions {
            list_encoding: self.wordlist_encoding,
            password_encoding: self.password_encoding,
        };
        Ok(Wordlist::open(paths, options)?)
    }
}

#[derive(Args, Default)]
pub struct Hints {
    /// What you remember of the password. Its typos, slips of case, other numbers and other
    /// orders are tried, the nearest first; may be repeated
    #[arg(long, value_name = "PASSWORD", allow_hyphen_values = true)]
    like: Vec<String>,
    /// A fragment of the password, such as a name or '20?d?d'. Fragments are joined in any order,
    /// with other cases, separators and slips, the nearest first; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    remember: Vec<String>,
    /// The rule under which the passwords were set, such as 'length=8,classes=3'. It may also have
    /// max=N, and lower, upper, digit or symbol
    #[arg(long, value_name = "RULE")]
    pub policy: Option<Policy>,
}

impl Hints {
    /// The guesses of `--remember`. What `--like` gives is then a fragment too.
    pub(super) fn fragments(
        &self,
        policy: Option<Policy>,
        encodings: &Encodings,
    ) -> Result<Option<Arc<dyn Candidates>>> {
        if self.remember.is_empty() {
            return Ok(None);
        }
        let of = |fragments: &[String]| {
            saltmine_candidates::remembered(
                fragments,
                policy.unwrap_or_default(),
                encodings.password_encoding,
            )
        };
        let own = Arc::new(of(&self.remember).context("--remember")?);
        let likes = self.like.iter().take(4).cloned();
        let joined = likes
            .filter_map(|like| of(&[&[like], &self.remember[..]].concat()).ok())
            .map(|own| Arc::new(own) as Arc<dyn Candidates>);
        let all =
            Vec::from_iter([own as _].into_iter().chain(joined).map(|own| (own, Pace::COMMON)));
        Ok(Some(Arc::new(Chain::merged(&all))))
    }

    pub(super) fn guesses(&self, encodings: &Encodings) -> Result<Option<Like>> {
        ensure!(
            self.like.len() <= Like::MOST_HINTS
                && self.like.iter().all(|hint| hint.chars().count() <= Like::LONGEST_HINT),
            "--like takes up to {} passwords of up to {} characters",
            Like::MOST_HINTS,
            Like::LONGEST_HINT
        );
        Ok((!self.like.is_empty()).then(|| Like::new(&self.like, encodings.password_encoding)))
    }
}
