//! The words that an account's owner has at hand.

use crate::spelling::{capital, plainly};
use saltmine_core::Words;
use std::borrow::Cow;

/// A longer word is no name.
const LONGEST_WORD: usize = 128;
/// Labels that name no organisation of the account's.
const NO_ORGANISATION: &str = "www mail com org net gov edu local localhost gmail googlemail yahoo hotmail outlook live icloud aol gmx web yandex proton protonmail";

/// What a file says of an account.
#[derive(Clone, Copy, Default)]
pub struct Person<'a> {
    /// The login name, perhaps with a domain.
    pub login: &'a [u8],
    /// The full name, then any other facts after commas, as in the GECOS field.
    pub about: &'a [u8],
    /// The home folder.
    pub home: &'a [u8],
}

impl Person<'_> {
    /// The most words that one person gives.
    pub const MOST_WORDS: usize = 24;

    /// The names of its domains and its host, such as `acme` for `ACME\ann` or `ann@mail.acme.com`.
    pub fn domains(self) -> Vec<String> {
        if !self.login.iter().chain(self.about).any(|byte| b"@\\".contains(byte)) {
            return Vec::new();
        }
        let [login, about] = [self.login, self.about].map(String::from_utf8_lossy);
        let of_mail = [&*login]
            .into_iter()
            .chain(about.split(','))
            .filter_map(|text| Some(text.split_once('@')?.1));
        let labels =
            login.split_once('\\').map(|(domain, _)| domain).into_iter().chain(of_mail).flat_map(
                |domain| {
                    // A last label is a country or a kind.
                    let own = domain.rsplit_once('.').map_or(domain, |(own, _)| own).to_lowercase();
                    let forms = own.split('.').flat_map(|label| {
                        [vec![label.into()], parts(label), vec![label.replace('-', "").into()]]
                            .concat()
                    });
                    Vec::from_iter(forms.map(Cow::into_owned))
                },
            );
        let mut labels = Vec::from_iter(labels.filter(|label| {
            (3..=LONGEST_WORD).contains(&label.len())
                && !NO_ORGANISATION.split(' ').any(|own| own == label)
        }));
        labels.sort_unstable();
        labels.dedup();
        labels
    }

    /// Distinct words, the likeliest first. The first is the login name as it is.
    pub fn words(self) -> Words {
        let [login, about, home] = [self.login, self.about, self.home].map(String::from_utf8_lossy);
        let local =
            login.rsplit('\\').next().and_then(|rest| rest.split('@').next()).unwrap_or_default();
        let (full_name, others) = about.split_once(',').unwrap_or((&about, ""));
        let (names, in_login) = (parts(full_name), parts(local));
        let mut found = Found::new();
        found.add(self.login);
        found.spell(&[&lower(local)]);
        names.iter().for_each(|name| found.spell(&[name]));
        found.spell(&[&lower(home.rsplit('/').find(|part| !part.is_empty()).unwrap_or_default())]);
        in_login.iter().for_each(|name| found.spell(&[name]));
        found.spell(&[&lower(local.trim_end_matches(|c: char| c.is_ascii_digit()))]);
        for names in [names, in_login] {
            if let [first, .., last] = &names[..] {
                found.spell(&[first, last]);
                found.spell(&[&first[..first.ceil_char_boundary(1)], last]);
                found.spell(&[&capital(first), &capital(last)]);
                found.spell(&[first, ".", last]);
                found.spell(&[last, first]);
            }
        }
        found.spell(&[full_name.trim()]);
        for other in others.split(',').filter(|other| !other.is_empty()) {
            let address = other.split_once('@').map(|(local, _)| local);
            let digits = || String::from_iter(other.chars().filter(char::is_ascii_digit)).into();
            found.spell(&[&address.map_or_else(digits, lower)]);
            parts(address.unwrap_or(other)).iter().for_each(|part| found.spell(&[part]));
        }
        found.words
    }
}

/// A person's words so far. A million people's are found in each round, so they share their memory.
struct Found {
    words: Words,
    joined: String,
}

impl Found {
    fn new() -> Self {
        let words = Words::with_capacity(Person::MOST_WORDS, 2 * LONGEST_WORD);
        Self { words, joined: String::with_capacity(LONGEST_WORD) }
    }

    fn add(&mut self, word: &[u8]) {
        if self.words.len() < Person::MOST_WORDS
            && (1..=LONGEST_WORD).contains(&word.len())
            && self.words.iter().all(|known| known != word)
        {
            self.words.push(word);
        }
    }

    /// Adds the [`spellings`] of what `pieces` make together.
    fn spell(&mut self, pieces: &[&str]) {
        let mut word = std::mem::take(&mut self.joined);
        word.clear();
        word.extend(pieces.iter().copied());
        if word.bytes().all(|byte| byte.is_ascii_graphic()) {
            self.add(word.as_bytes());
            if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
                word.make_ascii_lowercase();
                self.add(word.as_bytes());
            }
        } else {
            spellings(&word).iter().for_each(|own| self.add(own.as_bytes()));
        }
        self.joined = word;
    }
}

fn lower(text: &str) -> Cow<'_, str> {
    let is_lower = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower { text.into() } else { text.to_lowercase().into() }
}

/// The runs of two or more letters in `text`, in lower case.
fn parts(text: &str) -> Vec<Cow<'_, str>> {
    let runs = text.split(|c: char| !c.is_alphabetic()).filter(|run| run.chars().nth(1).is_some());
    runs.map(lower).collect()
}

/// `word`, and the spellings of it that rules cannot make, since they know only ASCII.
pub fn spellings(word: &str) -> Vec<String> {
    let lower = word.to_lowercase();
    let mut all = vec![word.to_owned(), lower.clone(), lower.replace(' ', "")];
    if !word.is_ascii() {
        all.extend(plainly(&lower).into_iter().map(|(own, _)| own).filter(|own| *own != lower));
        all.extend((!lower.starts_with(|c: char| c.is_ascii())).then(|| capital(&lower)));
    }
    all.dedup();
    all
}
