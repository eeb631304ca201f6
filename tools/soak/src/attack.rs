//! One attack: its command, its files, and the guess at each position.

use crate::program::Program;
use crate::words::{self, Choices};
use anyhow::Result;
use fastrand::Rng;
use saltmine_candidates::escape;
use saltmine_formats::MAX_PASSWORD;

pub const WORDS: &str = "words";
/// The most guesses that saltmine is asked to list.
const MOST_LISTED: u64 = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Mask,
    Wordlist,
    Rules,
    WordAndMask,
    Audit,
    Combine,
    Pipe,
    MaskAndWord,
    Like,
}

pub const KINDS: [Kind; 9] = {
    use Kind::*;
    [Mask, Wordlist, Rules, WordAndMask, Audit, Combine, Pipe, MaskAndWord, Like]
};

pub struct Attack {
    pub kind: Kind,
    /// The command and its flags.
    pub arguments: Vec<String>,
    pub count: u64,
    /// A guess is one choice of each part, changed by one of the rules.
    parts: Vec<Choices>,
    rules: Choices,
}

impl Attack {
    /// Of about `count` guesses, or as many as its files have room for.
    pub fn new(kind: Kind, count: u64, shape: &mut Rng, program: &Program<'_>) -> Result<Self> {
        let save = |name: &str, lines: Choices| {
            let text = [lines.join(&b'\n'), vec![b'\n']].concat();
            std::fs::write(program.folder.join(name), text).map(|()| lines)
        };
        let first = (count as f64).powf(0.3 + 0.5 * shape.f64()) as u64;
        let (half, mut rules) = (MAX_PASSWORD / 2, vec![Vec::new()]);
        let custom = format!("--charset1={}", words::CUSTOM);
        let (command, parts) = match kind {
            Kind::Mask => {
                let (mask, places) = words::mask(count, MAX_PASSWORD, shape);
                (format!("crack {custom} --mask={mask}"), places)
            }
            Kind::Wordlist | Kind::Pipe => {
                let list = save(WORDS, words::list(count, MAX_PASSWORD, shape))?;
                (
                    format!("crack --wordlist={}", if kind == Kind::Pipe { "-" } else { WORDS }),
                    vec![list],
                )
            }
            Kind::Rules => {
                // Longer words could meet the rules' own limit of 255 bytes.
                let list = save(WORDS, words::list(first, 126, shape))?;
                let wanted = (count / list.len() as u64).clamp(1, 50_000);
                rules = save("rules", (0..wanted).map(|_| words::rule(shape)).collect())?;
                (format!("crack --wordlist={WORDS} --rules=rules"), vec![list])
            }
            Kind::Combine => {
                let list = save(WORDS, words::list(first, half, shape))?;
                let more = save("more", words::list(count / list.len() as u64, half, shape))?;
                (format!("crack --wordlist={WORDS} --combine=more"), vec![list, more])
            }
            Kind::WordAndMask | Kind::MaskAndWord => {
                let list = save(WORDS, words::list(first, half, shape))?;
                let (mask, mut parts) = words::mask(count / list.len() as u64, half, shape);
                let (place, flag) = if kind == Kind::WordAndMask {
                    (0, "")
                } else {
                    (parts.len(), " --mask-first")
                };
                parts.insert(place, list);
                (format!("crack --wordlist={WORDS} {custom} --mask={mask}{flag}"), parts)
            }
            // These two orders are saltmine's own, so it lists them.
            Kind::Audit => {
                let (flag, count) = ("--month=2026-01", count.clamp(1, MOST_LISTED));
                (format!("audit {flag} --guesses={count}"), vec![listed(program, flag, count)?])
            }
            Kind::Like => {
                let letters = String::from_iter((0..shape.usize(3..30)).map(|_| shape.lowercase()));
                let flag = format!("--like={letters}{}!", shape.u16(..2100));
                (
                    format!("crack {flag}"),
                    vec![listed(program, &flag, count.clamp(1, MOST_LISTED))?],
                )
            }
        };
        let count = parts.iter().chain([&rules]).map(|choices| choices.len() as u64).product();
        Ok(Self {
            kind,
            arguments: command.split(' ').map(Into::into).collect(),
            count,
            parts,
            rules,
        })
    }

    pub fn guess(&self, mut position: u64) -> Vec<u8> {
        let mut choose = |choices: &Choices| {
            let choice = choices[(position % choices.len() as u64) as usize].clone();
            position /= choices.len() as u64;
            choice
        };
        let rule = choose(&self.rules);
        let backwards = Vec::from_iter(self.parts.iter().rev().map(choose));
        let mut guess = backwards.into_iter().rev().flatten().collect();
        words::apply(&rule, &mut guess);
        guess
    }
}

fn listed(program: &Program<'_>, flag: &str, count: u64) -> Result<Choices> {
    let text = program.output(&["candidates".into(), flag.into(), format!("--limit={count}")])?;
    Ok(text.lines().map(|line| escape::decode(line.as_bytes()).into()).collect())
}
