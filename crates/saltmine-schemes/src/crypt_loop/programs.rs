//! The loop's GPU programs: a general one, and one for each shape that is worth compiling.

use super::{Inputs, PATTERNS, Recipe, Shape};
use crate::primitives::{BlockHash, Text};
use crate::search::batch_source;
use saltmine_devices::gpu::{Knob, Source, Tuning};
use saltmine_lanes::{Scalar, Style, Tracer};
use std::fmt::Write;

/// Past this length the shifted copies of the password no longer fit the registers.
pub const MAX_SPECIALISED: usize = 40;
/// The room for the salt in a lane's state, in bytes.
const SALT_ROOM: usize = 16;

pub const HASHES_PER_THREAD: Knob = Knob { name: "hashes-per-thread", values: &[1, 2] };
pub const CONSTANTS_IN_TABLE: Knob = Knob { name: "constants-in-table", values: &[0, 1] };
pub const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[0, 64, 128] };

/// The bytes of one lane's state between launches: digest, salt and password.
pub fn state_bytes<H: BlockHash>(longest_password: usize) -> usize {
    H::DIGEST_BYTES + SALT_ROOM + longest_password.next_multiple_of(H::Scalar::BYTES)
}

fn common<R: Recipe>(style: Style) -> Source {
    R::Hash::traced(batch_source(), style)
        .define("PATTERN_BITS", R::PATTERN_BITS)
        .define("SALT_ROOM", SALT_ROOM)
        .code(include_str!("state.h"))
}

/// The kernels `crypt_start`, `crypt_loop` and `crypt_finish`, for any lengths.
pub fn general<R: Recipe>(recipe: &R) -> Source {
    let hashing = common::<R>(Style::default()).code(include_str!("../primitives/text.h"));
    recipe.start_source(hashing).code(include_str!("general.h"))
}

/// The kernel `crypt_loop`, for one shape.
pub fn specialised<R: Recipe>(shape: Shape, tuning: &Tuning) -> Source {
    const PARAMETERS: &str = "word *m, const word *digest, const word *salt, const word *password";
    let words = |bytes: usize| bytes.div_ceil(<R::Hash as BlockHash>::Scalar::BYTES);
    let (mut functions, mut cases) = (String::new(), String::new());
    let mut blocks = [0; PATTERNS];
    for (pattern, count) in blocks.iter_mut().enumerate() {
        // Each block is traced on its own; the compiler drops what it does not use.
        for block in 0.. {
            let tracer = Tracer::begin();
            let load = |name: &str, bytes: usize| {
                Text::<R::Hash, _>::new(tracer.load_many(name, words(bytes)), bytes)
            };
            let inputs = Inputs {
                digest: load("digest", R::Hash::DIGEST_BYTES),
                password: load("password", shape.password),
                salt: load("salt", shape.salt),
            };
            let (message, _) = inputs.message(pattern & R::PATTERN_BITS);
            let Some(words) = message.chunks(16).nth(block) else { break };
            tracer.store("m", words);
            let step = block * PATTERNS + pattern;
            functions += &tracer.function(&format!("step_{step}"), PARAMETERS);
            let _ =
                writeln!(cases, "    case {step}: step_{step}(m, digest, salt, password); break;");
            *count += 1;
        }
    }
    let counts = blocks.iter().rev().fold(0u32, |counts, blocks| counts << 4 | blocks);
    // Without a default, the compiler would keep the last message alive for the missing case.
    let cases = cases.replacen("case 0:", "default:", 1);
    // Only MD5 is short enough for eight copies to stay in the instruction cache.
    let has_own_bodies = R::Hash::DIGEST_BYTES <= 16 && blocks == [1; PATTERNS];
    common::<R>(Style { constants_in_table: tuning.get(&CONSTANTS_IN_TABLE) != 0 })
        .define("HAS_OWN_BODIES", u8::from(has_own_bodies))
        .define("HASHES_PER_THREAD", tuning.get(&HASHES_PER_THREAD))
        .define("SALT_WORDS", words(shape.salt))
        .define("PASSWORD_WORDS", words(shape.password))
        .define("BLOCK_COUNTS", format!("{counts:#x}U"))
        .code(&functions)
        .code(&format!("INLINE void assemble(u32 step, {PARAMETERS}) {{\n    switch (step) {{\n{cases}    }}\n}}\n"))
        .code(include_str!("specialised.h"))
        .cap_registers(tuning.get(&REGISTER_CAP))
}

pub fn programs<R: Recipe>(recipe: &R, password: usize) -> Vec<(&'static str, Source)> {
    let mut programs = vec![("general", general(recipe))];
    if password <= MAX_SPECIALISED {
        let shape = Shape { password, salt: R::MAX_SALT };
        programs.push(("specialised", specialised::<R>(shape, &Tuning::default())));
    }
    programs
}
