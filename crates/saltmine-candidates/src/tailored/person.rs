//! The words that an account's owner has at hand.

use crate::spelling::{capital, plainly};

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
                    Vec::from_iter(own.split('.').flat_map(|label| {
                        [vec![label.to_owned()], parts(label), vec![label.replace('-', "")]]
                            .concat()
                    }))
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
    pub fn words(self) -> Vec<Vec<u8>> {
        let [login, about, home] = [self.login, self.about, self.home].map(String::from_utf8_lossy);
        let local =
            login.rsplit('\\').next().and_then(|rest| rest.split('@').next()).unwrap_or_default();
        let (full_name, others) = about.split_once(',').unwrap_or((&about, ""));
        let (names, folder) = (parts(full_name), home.rsplit('/').find(|part| !part.is_empty()));

        let (mut sources, in_login) = (Vec::with_capacity(Self::MOST_WORDS), parts(local));
        sources.push(local.to_lowercase());
        sources.extend(names.iter().cloned());
        sources.extend(folder.map(str::to_lowercase));
        sources.extend(in_login.iter().cloned());
        sources.push(local.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase());
        for names in [names, in_login] {
            if let [first, .., last] = &names[..] {
                let initial: String = first.chars().take(1).collect();
                sources.extend([
                    [first, &last[..]].concat(),
                    initial + last,
                    capital(first) + &capital(last),
                ]);
                sources.extend([[first, ".", last].concat(), [last, &first[..]].concat()]);
            }
        }
        sources.push(full_name.trim().into());
        for other in others.split(',') {
            let (address, is_mail) =
                other.split_once('@').map_or((other, false), |(local, _)| (local, true));
            sources.push(if is_mail {
                address.to_lowercase()
            } else {
                other.chars().filter(char::is_ascii_digit).collect()
            });
            sources.extend(parts(address));
        }
        let mut words: Vec<Vec<u8>> = Vec::with_capacity(Self::MOST_WORDS);
        let mut add = |word: Vec<u8>| {
            if words.len() < Self::MOST_WORDS
                && (1..=LONGEST_WORD).contains(&word.len())
                && !words.contains(&word)
            {
                words.push(word);
            }
        };
        add(self.login.into());
        for source in sources {
            match source.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase()) {
                true => add(source.into()),
                false => spellings(&source).into_iter().for_each(|word| add(word.into())),
            }
        }
        words
    }
}

/// The runs of two or more letters in `text`, in lower case.
fn parts(text: &str) -> Vec<String> {
    let runs = text.split(|c: char| !c.is_alphabetic()).filter(|run| run.chars().nth(1).is_some());
    runs.map(str::to_lowercase).collect()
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
