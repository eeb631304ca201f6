//! The loop's GPU programs: a general one, and one for each family that is worth compiling.

use super::family::{Family, MAX_SPECIALISED};
use super::{Inputs, PATTERNS, Recipe, Shape};
use crate::primitives::{BlockHash, Text};
use crate::search::batch_source;
use crate::search::split::IN_STEP;
use saltmine_devices::gpu::{Knob, Source, Tuning};
use saltmine_lanes::{Scalar, Style, Tracer};
use std::fmt::Write;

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

fn words<R: Recipe>(bytes: usize) -> usize {
    bytes.div_ceil(<R::Hash as BlockHash>::Scalar::BYTES)
}

/// The function `assemble`, which gives any block of any of a family's messages.
fn assembling<R: Recipe>(family: Family) -> String {
    const PARAMETERS: &str = "word *m, const word *digest, const word *salt, const word *password";
    let (mut functions, mut cases, blocks) = (String::new(), String::new(), family.blocks::<R>());
    let patterns = |length: usize| (0..PATTERNS).map(move |pattern| (length, pattern));
    for (length, pattern) in family.lengths().flat_map(patterns) {
        // Each block is traced on its own; the compiler drops what it does not use.
        for block in 0..blocks[pattern] {
            let tracer = Tracer::begin();
            let load = |name: &str, bytes: usize| {
                Text::<R::Hash, _>::new(tracer.load_many(name, words::<R>(bytes)), bytes)
            };
            let inputs = Inputs {
                digest: load("digest", R::Hash::DIGEST_BYTES),
                password: load("password", length),
                salt: load("salt", family.salt),
            };
            let (message, _) = inputs.message(pattern & R::PATTERN_BITS);
            tracer.store("m", &message[16 * block..][..16]);
            let row = block * family.lengths().count() + length - family.shortest;
            let step = row * PATTERNS + pattern;
            functions += &tracer.function(&format!("step_{step}"), PARAMETERS);
            let _ =
                writeln!(cases, "    case {step}: step_{step}(m, digest, salt, password); break;");
        }
    }
    // Without a default, the compiler would keep the last message alive for the missing case.
    let cases = cases.replacen("case 0:", "default:", 1);
    format!(
        "{functions}INLINE void assemble(u32 step, {PARAMETERS}) {{\n    switch (step) {{\n{cases}    }}\n}}\n"
    )
}

/// The kernel `crypt_loop`, for one family.
pub fn specialised<R: Recipe>(family: Family, tuning: &Tuning) -> Source {
    let blocks = family.blocks::<R>();
    let counts = blocks.iter().rev().fold(0, |counts, blocks| counts << 4 | blocks);
    // Only MD5 is short enough for eight copies to stay in the instruction cache.
    let has_own_bodies = R::Hash::DIGEST_BYTES <= 16 && blocks == [1; PATTERNS];
    common::<R>(Style { constants_in_table: tuning.get(&CONSTANTS_IN_TABLE) != 0 })
        .define("HAS_OWN_BODIES", u8::from(has_own_bodies))
        .define("HASHES_PER_THREAD", tuning.get(&HASHES_PER_THREAD))
        .define("KEEPS_IN_STEP", tuning.get(&IN_STEP))
        .define("SALT_WORDS", words::<R>(family.salt))
        .define("PASSWORD_WORDS", words::<R>(family.longest))
        .define("SHORTEST", family.shortest)
        .define("LENGTHS", family.lengths().count())
        .define("BLOCK_COUNTS", format!("{counts:#x}U"))
        .code(&assembling::<R>(family))
        .code(include_str!("specialised.h"))
        .cap_registers(tuning.get(&REGISTER_CAP))
}

pub fn programs<R: Recipe>(recipe: &R, password: usize) -> Vec<(&'static str, Source)> {
    let mut programs = vec![("general", general(recipe))];
    if password <= MAX_SPECIALISED {
        let shape = Shape { password, salt: R::MAX_SALT };
        let (only, mixed) = (Family::only(shape), Family::around::<R>(shape));
        let program = |family: Family| specialised::<R>(family, &Tuning::default());
        programs.push(("specialised", program(only)));
        programs.extend((mixed != only).then(|| ("mixed", program(mixed))));
    }
    programs
}
