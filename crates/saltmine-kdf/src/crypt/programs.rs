//! The loop's GPU programs: a general one, and one for each set of lengths that is worth compiling.

use super::lengths::{Lengths, MAX_SPECIALISED};
use super::{Inputs, PATTERNS, Shape, pattern_bits, start};
use saltmine_core::kdf::crypt::Kind;
use saltmine_devices::gpu::{Knob, Source, Tuning};
use saltmine_digests::{BlockHash, Text};
use saltmine_lanes::{Scalar, Style, Tracer};
use saltmine_search::gpu::batch_source;
use saltmine_search::gpu::split::IN_STEP;
use std::fmt::Write;

pub const HASHES_PER_THREAD: Knob = Knob { name: "hashes-per-thread", values: &[1, 2] };
pub const CONSTANTS_IN_TABLE: Knob = Knob { name: "constants-in-table", values: &[0, 1] };
pub const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[0, 64, 128] };

/// The room for the salt in a lane's state, in bytes.
fn salt_room(kind: Kind) -> usize {
    kind.longest_salt().max(16)
}

/// The bytes of one lane's state between launches: digest, salt and password.
pub fn state_bytes<H: BlockHash>(kind: Kind, longest_password: usize) -> usize {
    H::DIGEST_BYTES + salt_room(kind) + longest_password.next_multiple_of(H::Scalar::BYTES)
}

fn common<H: BlockHash>(kind: Kind, style: Style) -> Source {
    H::traced(batch_source(), style)
        .define("PATTERN_BITS", pattern_bits(kind))
        .define("SALT_ROOM", salt_room(kind))
        .code(include_str!("state.h"))
}

/// The kernels `crypt_start`, `crypt_loop` and `crypt_finish`, for any lengths.
pub fn general<H: BlockHash>(kind: Kind) -> Source {
    let hashing = common::<H>(kind, Style::default()).code(saltmine_digests::TEXT_SOURCE);
    start::describe(kind, hashing).code(include_str!("general.h"))
}

fn words<H: BlockHash>(bytes: usize) -> usize {
    bytes.div_ceil(H::Scalar::BYTES)
}

/// The function `assemble`, which gives any block of any message of these `lengths`.
fn assembling<H: BlockHash>(kind: Kind, lengths: Lengths) -> String {
    const PARAMETERS: &str = "word *m, const word *digest, const word *salt, const word *password";
    let (mut functions, mut cases, blocks) =
        (String::new(), String::new(), lengths.blocks::<H>(kind));
    let patterns = |length: usize| (0..PATTERNS).map(move |pattern| (length, pattern));
    for (length, pattern) in lengths.of_password().flat_map(patterns) {
        // Each block is traced on its own; the compiler drops what it does not use.
        for block in 0..blocks[pattern] {
            let tracer = Tracer::begin();
            let load = |name: &str, bytes: usize| {
                Text::<H, _>::new(tracer.load_many(name, words::<H>(bytes)), bytes)
            };
            let inputs = Inputs {
                digest: load("digest", H::DIGEST_BYTES),
                password: load("password", length),
                salt: load("salt", lengths.salt),
            };
            let (message, _) = inputs.message(pattern & pattern_bits(kind));
            tracer.store("m", &message[16 * block..][..16]);
            let row = block * lengths.of_password().count() + length - lengths.shortest;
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

/// The kernel `crypt_loop`, for some lengths.
pub fn specialised<H: BlockHash>(kind: Kind, lengths: Lengths, tuning: &Tuning) -> Source {
    let blocks = lengths.blocks::<H>(kind);
    let counts = blocks.iter().rev().fold(0, |counts, blocks| counts << 4 | blocks);
    // Only MD5 is short enough for eight copies to stay in the instruction cache.
    let has_own_bodies = H::DIGEST_BYTES <= 16 && blocks == [1; PATTERNS];
    common::<H>(kind, Style { constants_in_table: tuning.get(&CONSTANTS_IN_TABLE) != 0 })
        .define("HAS_OWN_BODIES", u8::from(has_own_bodies))
        .define("HASHES_PER_THREAD", tuning.get(&HASHES_PER_THREAD))
        .define("KEEPS_IN_STEP", tuning.get(&IN_STEP))
        .define("SALT_WORDS", words::<H>(lengths.salt))
        .define("PASSWORD_WORDS", words::<H>(lengths.longest))
        .define("SHORTEST", lengths.shortest)
        .define("LENGTHS", lengths.of_password().count())
        .define("BLOCK_COUNTS", format!("{counts:#x}U"))
        .code(&assembling::<H>(kind, lengths))
        .code(include_str!("specialised.h"))
        .cap_registers(tuning.get(&REGISTER_CAP))
}

pub fn examples<H: BlockHash>(kind: Kind, password: usize) -> Vec<(&'static str, Source)> {
    let mut programs = vec![("general", general::<H>(kind))];
    if password <= MAX_SPECIALISED {
        let shape = Shape { password, salt: kind.longest_salt() };
        let (only, mixed) = (Lengths::only(shape), Lengths::around::<H>(kind, shape));
        let program = |lengths: Lengths| specialised::<H>(kind, lengths, &Tuning::default());
        programs.push(("specialised", program(only)));
        programs.extend((mixed != only).then(|| ("mixed", program(mixed))));
    }
    programs
}

pub fn variants<H: BlockHash>(kind: Kind) -> Vec<Source> {
    let lengths = Lengths::only(Shape { password: 8, salt: kind.longest_salt() });
    let knobs = [HASHES_PER_THREAD, CONSTANTS_IN_TABLE, REGISTER_CAP, IN_STEP];
    Tuning::neighbours(&knobs).map(|tuning| specialised::<H>(kind, lengths, &tuning)).collect()
}
