//! John the Ripper's rule language, which only the host applies.

mod apply;
mod arguments;
mod expand;

use super::{BadRule, Rules};
use crate::Fingerprint;
use arguments::{Number, Wanted};
use saltmine_core::Rulebook;

/// The most rules that a file may expand to.
pub const MOST_RULES: usize = 4 << 20;

struct Command {
    name: u8,
    numbers: [Number; 3],
    wanted: Wanted,
    text: Box<[u8]>,
}

enum Rule {
    /// With whether it looks at its memory, which is slow to fill.
    Own(Box<[Command]>, bool),
    /// A place among those in hashcat's language.
    Hashcats(usize),
}

/// A list of such rules.
#[derive(Default)]
pub struct JohnRules {
    rules: Vec<Rule>,
    hashcats: Rules,
    pub(crate) fingerprint: Fingerprint,
}

/// How many numbers a command takes, whether a character or a class follows, and how many characters then.
type Signature = (usize, bool, usize);

fn arguments(name: u8) -> Option<Signature> {
    const SIGNATURES: [(&[u8], Signature); 9] = [
        (b":lucCtrdf{}pPI[]SVRLMQkKqE46", (0, false, 0)),
        (b"T<>_'DAzZyY+-.,", (1, false, 0)),
        (b"xO*", (2, false, 0)),
        (b"Xv", (3, false, 0)),
        (b"$^", (0, false, 1)),
        (b"io", (1, false, 1)),
        (b"@!/()", (0, true, 0)),
        (b"s", (0, true, 1)),
        (b"=%", (1, true, 0)),
    ];
    SIGNATURES.iter().find(|(names, _)| names.contains(&name)).map(|(_, counts)| *counts)
}

fn command(name: u8, rest: &mut &[u8]) -> Result<Command, BadRule> {
    let (count, is_wanting, characters) = arguments(name).ok_or(BadRule::Unknown(name))?;
    let mut next = || rest.split_off_first().copied().ok_or(BadRule::CutShort(name));
    let (mut numbers, mut text) = ([Number::Fixed(0); 3], Vec::new());
    for number in &mut numbers[..count] {
        let letter = next()?;
        *number = Number::of(letter).ok_or(BadRule::NoPosition(name, letter))?;
    }
    let wanted = match if is_wanting { next()? } else { 0 } {
        b'?' => Wanted::class(next()?).ok_or(BadRule::NoClass(name))?,
        byte => Wanted::Byte(byte),
    };
    if name == b'A' {
        let quote = next()?;
        while let Some(byte) = Some(next()?).filter(|&byte| byte != quote) {
            text.push(byte);
        }
    } else if characters > 0 {
        text.push(next()?);
    }
    Ok(Command { name, numbers, wanted, text: text.into() })
}

/// There are none for a rule that is meant for other hashes, or for pairs of words.
fn commands(mut rest: &[u8]) -> Result<Option<Box<[Command]>>, BadRule> {
    rest = rest.trim_ascii_start();
    while let [b'-', flag, after @ ..] = rest {
        match flag {
            b's' | b'p' | b'U' => return Ok(None),
            b':' | b'c' | b'8' | b'u' => rest = after,
            b'<' | b'>' => rest = after.get(1..).ok_or(BadRule::CutShort(b'-'))?,
            _ => break,
        }
        rest = rest.trim_ascii_start();
    }
    let mut commands = Vec::new();
    while let Some(&name) = rest.split_off_first() {
        if !name.is_ascii_whitespace() {
            commands.push(command(name, &mut rest)?);
        }
    }
    Ok(Some(commands.into()))
}

impl JohnRules {
    /// Adds the rules that one `line` expands to, or says what is wrong with it.
    pub fn push(&mut self, line: &[u8]) -> Result<(), BadRule> {
        let texts = expand::rules(line, MOST_RULES - self.rules.len())?;
        let rules = texts
            .iter()
            .filter_map(|text| commands(text).transpose())
            .collect::<Result<Vec<_>, _>>()?;
        self.rules.extend(rules.into_iter().map(|commands| {
            let recalls = commands.iter().any(|command| b"QX46".contains(&command.name));
            Rule::Own(commands, recalls)
        }));
        self.fingerprint = self.fingerprint.and("john").and(line);
        Ok(())
    }

    /// Adds one in hashcat's language.
    pub fn push_hashcats(&mut self, line: &[u8]) -> Result<(), BadRule> {
        self.hashcats.push(line)?;
        self.rules.push(Rule::Hashcats(self.hashcats.count() - 1));
        self.fingerprint = self.fingerprint.and(line);
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.rules.len()
    }

    /// Changes `word` by rule number `rule`. Returns false if the rule rejects it.
    pub fn apply(&self, rule: usize, word: &mut Vec<u8>) -> bool {
        match &self.rules[rule] {
            Rule::Own(commands, recalls) => apply::rule(commands, *recalls, word),
            Rule::Hashcats(place) => self.hashcats.apply(*place, word),
        }
    }
}
