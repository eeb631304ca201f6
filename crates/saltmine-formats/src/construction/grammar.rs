//! Reads an expression. As in PHP, a dot joins, and a digest within another is in hex.

use crate::hashes::any_function;
use crate::kdf::digest::Function;
use crate::kdf::expression::{Expression, Term};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{Kdf, Salting};

/// These keep a kernel's source, and a thread's memory, small.
const LONGEST: usize = 1000;
const DEEPEST: usize = 12;
const MOST_MESSAGE_BYTES: usize = 8192;
const MOST_HASHED_BYTES: usize = 4096;
/// A constant that is no longer is a separator, and no pepper.
const LONGEST_SHOWN: usize = 2;

/// Why an expression cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at character {place}: {cause}")]
pub struct BadExpression {
    place: usize,
    cause: String,
}

pub struct Parsed {
    /// Its text without spaces or peppers.
    pub name: String,
    pub kdf: Kdf,
    pub salting: Salting,
}

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    name: String,
    salting: Option<Salting>,
    depth: usize,
    is_in_step: bool,
}

type Result<T> = std::result::Result<T, BadExpression>;

fn kept(term: Term) -> &'static Term {
    Box::leak(term.into())
}

/// Whether each of its bytes may be other than ASCII, whatever was typed.
fn is_binary(term: &Term) -> bool {
    match term {
        Term::Hash(..) | Term::Hmac(..) | Term::Last | Term::Utf16(_) | Term::Utf16Be(_) => true,
        Term::Text(bytes) => !bytes.is_ascii(),
        Term::Join(parts) => parts.iter().any(is_binary),
        Term::Upper(inner) | Term::Lower(inner) => is_binary(inner),
        _ => false,
    }
}

pub fn parse(text: &str) -> Result<Parsed> {
    let mut parser = Parser {
        whole: text,
        rest: text,
        name: String::new(),
        salting: None,
        depth: 0,
        is_in_step: false,
    };
    parser.require(text.len() <= LONGEST, format_args!("it is longer than {LONGEST} bytes"))?;
    let kdf = parser.whole()?;
    parser.require(parser.rest.trim().is_empty(), "expected the end")?;
    if let Kdf::Expression(expression) = kdf {
        parser.require(expression.first.has(&Term::is_keyed), "it does not use `password`")?;
        let terms = [Some(expression.first), expression.repeat.map(|repeat| repeat.step)];
        let is_large = |term: &Term| {
            term.bytes(expression.longest()) > MOST_MESSAGE_BYTES
                || term.hashed_bytes(Default::default()) > MOST_HASHED_BYTES
        };
        let has_large_message = |term: &Term| {
            is_large(term) || matches!(*term, Term::Hash(_, parts) if is_large(&Term::Join(parts)))
        };
        parser.require(
            !terms.into_iter().flatten().any(|term| term.has(&has_large_message)),
            "its messages are too long",
        )?;
    }
    kdf.check().map_err(|cause| parser.fault(cause))?;
    Ok(Parsed { kdf, salting: parser.salting.unwrap_or(Salting::Beside), name: parser.name })
}

impl<'a> Parser<'a> {
    fn fault(&self, cause: impl ToString) -> BadExpression {
        let read = &self.whole[..self.whole.len() - self.rest.len()];
        BadExpression { place: read.chars().count() + 1, cause: cause.to_string() }
    }

    fn require(&self, holds: bool, cause: impl ToString) -> Result<()> {
        if holds { Ok(()) } else { Err(self.fault(cause)) }
    }

    /// Takes `sign` if it comes next.
    fn takes(&mut self, sign: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(sign);
        rest.inspect(|rest| (self.rest, self.name) = (rest, format!("{}{sign}", self.name)))
            .is_some()
    }

    fn expect(&mut self, sign: char) -> Result<()> {
        let is_there = self.takes(sign);
        self.require(is_there, format_args!("expected `{sign}`"))
    }

    /// The next word, which it does not take.
    fn word(&self) -> &'a str {
        let rest = self.rest.trim_start();
        &rest[..rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !"_-$".contains(c))
            .unwrap_or(rest.len())]
    }

    /// Takes the next word, which the name spells as `shown`.
    fn take_word(&mut self, shown: &str) {
        self.rest = &self.rest.trim_start()[self.word().len()..];
        self.name += shown;
    }

    fn count(&mut self) -> Result<u32> {
        let count = self.word().parse().ok().filter(|&count: &u32| count > 0);
        let count = count.ok_or_else(|| self.fault("expected a number of iterations"))?;
        self.take_word(&count.to_string());
        Ok(count)
    }

    fn whole(&mut self) -> Result<Kdf> {
        let word = self.word().to_ascii_lowercase().replace('-', "_");
        if let Some(function) = word.strip_prefix("pbkdf2_").and_then(Function::named) {
            self.take_word(&format!("pbkdf2_{}", function.name()));
            self.expect('(')?;
            let rounds = self.count()?;
            if self.takes(',') {
                let salt = self.joined()?;
                self.require(
                    salt == Term::Salt,
                    "expected `salt`, `raw(salt)`, `unbase64(salt)` or `name`",
                )?;
            }
            self.expect(')')?;
            return Ok(match Pbkdf2::has_kernels(function) {
                true => Pbkdf2::new(function, rounds, function.bytes() as u16).into(),
                false => any_function::pbkdf2(function, rounds - 1).into(),
            });
        } else if word != "repeat" {
            return Ok(Expression::new(self.digest()?).into());
        }
        self.take_word(&word);
        self.expect('(')?;
        let rounds = self.count()?;
        self.expect(',')?;
        let first = self.digest()?;
        self.expect(',')?;
        self.is_in_step = true;
        let step = self.digest()?;
        self.require(step.has(&|term| *term == Term::Last), "the step does not use `last`")?;
        self.expect(')')?;
        Ok(Expression::new(first).then(rounds - 1, step).into())
    }

    fn digest(&mut self) -> Result<&'static Term> {
        let mut term = &self.joined()?;
        // How the result is written does not matter.
        while let Term::Hex(inner) | Term::Upper(inner) | Term::Lower(inner) = term {
            term = inner;
        }
        self.require(
            matches!(term, Term::Hash(..) | Term::Hmac(..)),
            "expected one function around it all, such as sha256(…)",
        )?;
        Ok(kept(*term))
    }

    fn parts(&mut self) -> Result<Vec<Term>> {
        self.depth += 1;
        self.require(self.depth <= DEEPEST, format_args!("it is nested more than {DEEPEST} deep"))?;
        let mut parts = vec![self.part()?];
        while self.takes('.') {
            parts.push(self.part()?);
        }
        self.depth -= 1;
        Ok(parts)
    }

    fn joined(&mut self) -> Result<Term> {
        let parts = self.parts()?;
        Ok(if let [one] = parts[..] { one } else { Term::Join(parts.leak()) })
    }

    fn salt(&mut self, salting: Salting) -> Result<Term> {
        let is_same = *self.salting.get_or_insert(salting) == salting;
        self.require(
            is_same,
            "only one of `salt`, `raw(salt)`, `unbase64(salt)` and `name` can be used",
        )
        .map(|()| Term::Salt)
    }

    fn constant(&mut self, bytes: Vec<u8>, shown: String) -> Term {
        self.name += if bytes.len() <= LONGEST_SHOWN { &shown } else { "'…'" };
        Term::Text(bytes.leak())
    }

    fn part(&mut self) -> Result<Term> {
        self.rest = self.rest.trim_start();
        if let Some(quote) = self.rest.chars().next().filter(|c| "'\"".contains(*c)) {
            let (text, rest) = self.rest[1..]
                .split_once(quote)
                .ok_or_else(|| self.fault("the quotation mark is not closed"))?;
            self.rest = rest;
            return Ok(self.constant(text.into(), format!("'{}'", text.escape_debug())));
        }
        let word = self.word().to_ascii_lowercase();
        if let Some(digits) = word.strip_prefix("0x") {
            let bytes =
                hex::decode(digits).map_err(|_| self.fault("expected pairs of hex digits"))?;
            self.take_word("");
            return Ok(self.constant(bytes, word));
        }
        let (shown, term) = match word.trim_start_matches('$') {
            "password" | "pass" | "p" => ("password", Term::Password),
            "salt" | "s" => ("salt", self.salt(Salting::Beside)?),
            "name" | "username" | "u" => ("name", self.salt(Salting::Name)?),
            "last" if self.is_in_step => ("last", Term::Hex(&Term::Last)),
            _ => return self.call(&word.replace('-', "_")),
        };
        self.take_word(shown);
        Ok(term)
    }

    fn call(&mut self, word: &str) -> Result<Term> {
        const OTHERS: [&str; 8] =
            ["raw", "unbase64", "hex", "upper", "lower", "utf16", "utf16le", "utf16be"];
        let function = Function::named(word.trim_start_matches("hmac_"));
        if function.is_none() && !OTHERS.contains(&word) {
            let functions =
                Vec::from_iter(Function::ALL.iter().map(|function| function.name())).join(", ");
            return Err(self.fault(format_args!(
                "expected password, salt, name, a quoted constant, one of {functions}, hmac_ and one of those, or one of {}",
                OTHERS.join(", ")
            )));
        }
        let prefix = if word.starts_with("hmac_") { "hmac_" } else { "" };
        self.take_word(
            &function.map_or(word.into(), |function| format!("{prefix}{}", function.name())),
        );
        self.expect('(')?;
        let term = match (function, word) {
            (Some(function), _) if word.starts_with("hmac_") => {
                let key = kept(self.joined()?);
                self.expect(',')?;
                Term::Hex(kept(Term::Hmac(function, key, kept(self.joined()?))))
            }
            (Some(function), _) => Term::Hex(kept(Term::Hash(function, self.parts()?.leak()))),
            (_, "raw" | "unbase64") if self.word().eq_ignore_ascii_case("salt") => {
                self.take_word("salt");
                self.salt(if word == "raw" {
                    Salting::BesideInHex
                } else {
                    Salting::BesideInBase64
                })?
            }
            _ => match (word, self.joined()?) {
                ("raw", Term::Hex(inner)) => *inner,
                ("raw" | "unbase64", _) => {
                    return Err(
                        self.fault("`raw` takes a digest or `salt`, and `unbase64` takes `salt`")
                    );
                }
                ("hex", inner) => Term::Hex(kept(inner)),
                ("upper", inner) => Term::Upper(kept(inner)),
                ("lower", inner) => Term::Lower(kept(inner)),
                (_, inner) if is_binary(&inner) => {
                    return Err(self.fault("UTF-16 takes text, and constants in ASCII"));
                }
                ("utf16be", inner) => Term::Utf16Be(kept(inner)),
                (_, inner) => Term::Utf16(kept(inner)),
            },
        };
        self.expect(')').map(|()| term)
    }
}
