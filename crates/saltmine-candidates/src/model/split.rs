//! How the model sees a password: as a stem, and a rule that dresses it.

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Case {
    Lower,
    Capital,
    Upper,
}

/// What is done to a stem.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rule<'a> {
    pub prefix: &'a [u8],
    pub case: Case,
    pub suffix: &'a [u8],
}

/// The longest run of letters in `password`, the first of equals, and the rule around it. There is
/// none if its case is mixed, or if another run has `rival` letters: beside a shorter stem, that
/// rule would spell guesses that split in another way, and so come twice.
pub fn split(password: &[u8], rival: usize) -> Option<(&[u8], Rule<'_>)> {
    let (mut best, mut second, mut at) = (0..0, 0, 0);
    for run in password.split(|byte| !byte.is_ascii_alphabetic()) {
        second = second.max(run.len().min(best.len()));
        if run.len() > best.len() {
            best = at..at + run.len();
        }
        at += run.len() + 1;
    }
    let stem = &password[best.clone()];
    let (first, rest) = stem.split_first().filter(|_| second < rival)?;
    let case = match (first.is_ascii_uppercase(), rest.iter().all(u8::is_ascii_lowercase)) {
        (false, true) => Case::Lower,
        (true, true) => Case::Capital,
        (true, false) if rest.iter().all(u8::is_ascii_uppercase) => Case::Upper,
        _ => return None,
    };
    Some((stem, Rule { prefix: &password[..best.start], case, suffix: &password[best.end..] }))
}
