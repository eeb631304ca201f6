//! The words that an account's owner has at hand.

use super::capital;

/// A longer word is no name.
const LONGEST_WORD: usize = 128;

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

    /// Distinct words, the likeliest first. The first is the login name as it is.
    pub fn words(self) -> Vec<Vec<u8>> {
        let [login, about, home] = [self.login, self.about, self.home].map(String::from_utf8_lossy);
        let local =
            login.rsplit('\\').next().and_then(|rest| rest.split('@').next()).unwrap_or_default();
        let (full_name, others) = about.split_once(',').unwrap_or((&about, ""));
        let (names, folder) = (parts(full_name), home.rsplit('/').find(|part| !part.is_empty()));

        let mut sources: Vec<String> = vec![local.to_lowercase()];
        sources.extend(names.iter().cloned());
        sources.extend(folder.map(str::to_lowercase));
        sources.extend(parts(local));
        sources.push(local.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase());
        for names in [names, parts(local)] {
            if let [first, .., last] = &names[..] {
                let initial: String = first.chars().take(1).collect();
                sources.extend([
                    format!("{first}{last}"),
                    initial + last,
                    capital(first) + &capital(last),
                ]);
                sources.extend([format!("{first}.{last}"), format!("{last}{first}")]);
            }
        }
        sources.push(full_name.trim().into());
        for other in others.split(',') {
            sources.push(other.chars().filter(char::is_ascii_digit).collect());
            sources.extend(parts(other));
        }

        let spelled = sources.iter().flat_map(|source| spellings(source)).map(String::into_bytes);
        let mut words: Vec<Vec<u8>> = Vec::new();
        for word in [self.login.to_vec()].into_iter().chain(spelled) {
            if words.len() < Self::MOST_WORDS
                && (1..=LONGEST_WORD).contains(&word.len())
                && !words.contains(&word)
            {
                words.push(word);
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
        let german = lower.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue");
        all.extend([deunicode::deunicode(&lower), deunicode::deunicode(&german)]);
        all.extend((!lower.starts_with(|c: char| c.is_ascii())).then(|| capital(&lower)));
    }
    all.dedup();
    all
}
