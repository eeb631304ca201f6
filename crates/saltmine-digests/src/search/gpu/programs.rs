//! The GPU programs of a fast hash.

use super::aims::Targets;
use crate::functions::{Shortcut, TEXT_SOURCE, plain};
use saltmine_core::Rulebook;
use saltmine_core::kdf::digest::Form;
use saltmine_devices::gpu::Source;
use saltmine_lanes::{Scalar, Style};
use saltmine_search::gpu::{Paced, batch_source, with_interpreter, with_rules};

/// Each thread's text in shared memory. An odd number of words keeps threads in their own banks.
const NEAR_BYTES: usize = 68;

/// What a sweep's kernel is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sweeper {
    pub varying: usize,
    pub used_words: usize,
    pub targets: Targets,
}

fn hashing<H: Shortcut>() -> Source {
    H::traced(batch_source(), Style::default()).code(TEXT_SOURCE)
}

fn trying<H: Shortcut>(form: Form) -> Source {
    hashing::<H>()
        .share(Paced::GROUP * NEAR_BYTES)
        .define("NEAR_BYTES", NEAR_BYTES)
        .define("IS_WIDE", u8::from(form == Form::Wide))
        .define("IS_SALTED", u8::from(form == Form::Salted))
        .code(include_str!("message.h"))
}

/// The kernel `try_words`, for any batch that is spelled out.
pub fn words<H: Shortcut>(form: Form) -> Source {
    trying::<H>(form).code(include_str!("words.h"))
}

/// The kernel `try_crossed`.
pub fn crossed<H: Shortcut>(form: Form) -> Source {
    trying::<H>(form).code(include_str!("crossed.h"))
}

/// The kernel `try_rules`.
pub fn rules<H: Shortcut>(form: Form, rules: &dyn Rulebook) -> Source {
    with_interpreter(with_rules(trying::<H>(form), rules), rules, ["near", "SHARED", "NEAR_BYTES"])
        .code(include_str!("ruled.h"))
}

/// The kernel `sweep`.
pub fn sweep<H: Shortcut>(Sweeper { varying, used_words, targets }: Sweeper) -> Source {
    let has_one_target = targets == Targets::One;
    let source = hashing::<H>()
        .define("VARYING", varying)
        .define("USED_WORDS", used_words)
        .define("ROW_WORDS", row::<H>(varying, has_one_target, Default::default()).len())
        // The shorter hashes lose more by waiting than they gain.
        .define("KEEPS_IN_STEP", u8::from(H::Scalar::BYTES == 8))
        .define("VALUES_AT_ONCE", H::VALUES_AT_ONCE);
    let test = match targets {
        Targets::One => H::traced_shortcut(source, varying).code(include_str!("one_target.h")),
        Targets::Undone { pivot } => H::traced_shortcut(source, pivot)
            .define("PIVOT", pivot)
            .code(include_str!("undone_targets.h")),
        Targets::Many => source.code(include_str!("many_targets.h")),
    };
    test.code(include_str!("sweep.h")).cap_registers(H::registers(has_one_target))
}

/// What a sweep's kernel reads for one value.
pub fn row<H: Shortcut>(varying: usize, has_one_target: bool, value: H::Scalar) -> Vec<H::Scalar> {
    if has_one_target { H::row(varying, value) } else { vec![value] }
}

/// The programs for passwords of `length`, with the word that a long mask would vary.
pub fn examples<H: Shortcut>(form: Form, length: usize) -> Vec<(&'static str, Source)> {
    let mut programs = vec![("words", words::<H>(form))];
    programs.extend((form != Form::Salted).then(|| ("crossed", crossed::<H>(form))));
    let word = |bytes: usize| bytes * if form == Form::Wide { 2 } else { 1 } / H::Scalar::BYTES;
    if word(length) <= plain::room::<H>() / H::Scalar::BYTES {
        let pivot = (0..=word(length)).max_by_key(|&word| H::steps(word)).unwrap_or(0);
        let undone = H::HAS_SHARED_AIMS.then_some(("mask-undone", Targets::Undone { pivot }));
        let all = [("mask-one", Targets::One), ("mask-many", Targets::Many)];
        for (name, targets) in all.into_iter().chain(undone) {
            let sweeper = Sweeper {
                varying: word(length.saturating_sub(4)),
                used_words: word(length) + 1,
                targets,
            };
            programs.push((name, sweep::<H>(sweeper)));
        }
    }
    programs
}
