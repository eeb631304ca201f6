//! The GPU programs of an expression: a general one, one for rules, and one for each shape that repays it.

use super::fixed::with_circuit;
use super::general::{with_term, with_texts};
use super::primitives;
use crate::search::expression::circuit::Input;
use crate::search::expression::layout::{Layout, Primitive};
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::expression::{Expression, Lengths, Term};
use saltmine_core::{Derivation, Rulebook};
use saltmine_devices::gpu::Source;
use saltmine_search::gpu::with_rules;

/// A longer password or salt would not stay in registers.
pub const LONGEST_FIXED: usize = 64;
/// The words of the digest that a sweep's threads are given.
const GIVEN_WORDS: usize = 8;

/// What a sweep's kernel is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sweeper {
    pub lengths: Lengths,
    pub varying: usize,
    pub has_one_target: bool,
}

/// The term that takes the time.
fn hot(expression: Expression) -> &'static Term {
    expression.repeat.map_or(expression.first, |repeat| repeat.step)
}

/// The lengths that a kernel for these is compiled for: none of what it does not read.
pub fn shape(expression: Expression, password: usize, salt: usize) -> Lengths {
    let if_read = |length: usize, test: fn(&Term) -> bool| {
        if hot(expression).has(&test) { length } else { 0 }
    };
    Lengths {
        password: if_read(password, Term::is_keyed),
        salt: if_read(salt, Term::is_salted),
        last: expression.bytes(),
    }
}

fn evaluating(expression: Expression) -> Source {
    let texts = with_texts(primitives::source(expression, false), expression);
    with_term(texts, "evaluate", hot(expression), expression.bytes())
}

fn kernel(expression: Expression) -> &'static str {
    if expression.repeat.is_some() { include_str!("loop.h") } else { include_str!("once.h") }
}

/// The kernel `try_words`, or `repeat_start`, `repeat_loop` and `repeat_finish`, for any lengths.
pub fn general(expression: Expression) -> Source {
    let source = evaluating(expression).code(kernel(expression));
    match expression.repeat {
        None => source,
        Some(_) => with_term(source, "evaluate_first", expression.first, 0)
            .code(include_str!("around_loop.h")),
    }
}

/// The kernel `try_words` or `repeat_loop`, for one [`shape`].
pub fn fixed(expression: Expression, lengths: Lengths) -> Source {
    with_circuit(primitives::source(expression, true), hot(expression), lengths, Input::Last.bit(0))
        .code(kernel(expression))
}

/// The kernel `try_rules`.
pub fn rules(expression: Expression, rules: &dyn Rulebook) -> Source {
    with_rules(evaluating(expression), rules).code(include_str!("ruled.h"))
}

fn hashed_bytes(expression: Expression) -> usize {
    // For one target, only one of its two states is computed.
    if *expression.first == Term::CramMd5 {
        64
    } else {
        expression.first.hashed_bytes(Lengths::default())
    }
}

/// How many values a sweep's thread tests together. Only short hashes have the registers for several.
pub fn values_at_once(expression: Expression) -> usize {
    let is_short = expression.functions().all(|function| function.bytes() <= 16)
        && hashed_bytes(expression) <= 64;
    if is_short { 4 } else { 1 }
}

/// The word of the digest that is known soonest.
fn probed(expression: Expression) -> usize {
    let last = (expression.bytes() / 4).min(GIVEN_WORDS) - 1;
    match *expression.first {
        Term::Hash(Function::Ripemd160, _) => 2,
        Term::Hash(function, _) | Term::Hmac(function, ..)
            if Layout::of(function).is_big_endian =>
        {
            last
        }
        _ => 0,
    }
}

/// The kernel `sweep`.
pub fn sweep(
    expression: Expression,
    Sweeper { lengths, varying, has_one_target }: Sweeper,
) -> Source {
    let is_wide = |function| Layout::of(function).primitive == Primitive::Sha512;
    let is_long = expression.functions().any(is_wide) || hashed_bytes(expression) >= 128;
    with_circuit(
        primitives::source(expression, true),
        expression.first,
        lengths,
        Input::Password.bit(varying),
    )
    .code("typedef u32 word;\n")
    .define("IS_BIG_ENDIAN", 0)
    .define("DIGEST_WORDS", GIVEN_WORDS)
    .define("VARYING", varying)
    .define("USED_WORDS", lengths.password / 4 + 1)
    .define("ROW_WORDS", 1)
    .define("VALUES_AT_ONCE", values_at_once(expression))
    .define("KEEPS_IN_STEP", u8::from(is_long))
    .define("HAS_ONE_TARGET", u8::from(has_one_target))
    .define("PROBED", probed(expression))
    .code(include_str!("swept.h"))
    .code(include_str!("../../gpu/sweep.h"))
    // A sweep's groups have 512 threads.
    .cap_registers(128)
}

/// The programs for passwords of `length`, with the word that a long mask would vary.
pub fn examples(expression: Expression, length: usize) -> Vec<(&'static str, Source)> {
    let lengths = shape(expression, length, 8);
    let mut programs = vec![("general", general(expression))];
    programs.extend((length <= LONGEST_FIXED).then(|| ("fixed", fixed(expression, lengths))));
    if expression.is_fast() && (1..56).contains(&length) {
        let sweeper =
            Sweeper { lengths, varying: length.saturating_sub(4) / 4, has_one_target: true };
        programs.push(("mask-one", sweep(expression, sweeper)));
    }
    programs
}
