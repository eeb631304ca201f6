//! The GPU programs of DES: a general one, one for rules, and one for each shape of slices that share a head.

use crate::des::rounds;
use crate::des::{Cipher, DIGEST_BITS, Form};
use saltmine_core::Rulebook;
use saltmine_core::kdf::des::ENCRYPTIONS;
use saltmine_devices::gpu::{Info, Source};
use saltmine_lanes::{Trace, Tracer};
use saltmine_search::gpu::{batch_source, with_rules};

/// The registers that are left for the signs of key bits and for the salt.
const SPARE_REGISTERS: usize = 54;

/// What a kernel whose slices share a head is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    /// The first and the end of the bytes in which slices differ. With none, they differ in salt.
    pub varying: [usize; 2],
    /// The salt, if it is compiled in.
    pub salt: Option<u32>,
}

impl Shape {
    pub const BY_SALT: Self = Self { varying: [0, 0], salt: None };

    pub fn varying_bits(self) -> u64 {
        (self.varying[0]..self.varying[1]).map(|byte| 0xff << (8 * byte)).sum()
    }
}

fn traced(cipher: &Cipher, has_lut3: bool) -> String {
    let tracer = Tracer::begin();
    let (right, salt) = (tracer.load("right"), tracer.load_many("salt", cipher.form.salt_bits()));
    let expanded: [Trace<u32>; 48] =
        std::array::from_fn(|bit| rounds::expanded(&right, &salt, bit));
    tracer.store("inputs", &expanded);
    let expand = tracer.function("expand", "u32 *inputs, const u32 *right, const u32 *salt");

    let tracer = Tracer::begin();
    let (mut left, inputs) = (tracer.load("left"), tracer.load::<u32, 48>("inputs"));
    rounds::substitute(&mut left, |bit| inputs[bit], has_lut3);
    tracer.store("left", &left);
    let substitute = tracer.function("substitute", "u32 *left, const u32 *inputs");

    let tracer = Tracer::begin();
    let mut words = tracer.load("words");
    rounds::transpose(&mut words);
    tracer.store("words", &words);
    expand + &substitute + &tracer.function("transpose", "u32 *words")
}

pub fn common(cipher: &Cipher, device: &Info, aside_bits: u64) -> Source {
    let list = |bits: &[u8]| bits.iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
    batch_source()
        .define("ENCRYPTIONS", if cipher.form == Form::Once { "1" } else { "encryptions" })
        .define("FIRST_BLOCK", format!("{:#x}UL", cipher.first_block))
        .define("PASSWORD_SCHEDULE", list(cipher.schedule.as_flattened()))
        .define("DIGEST_BITS", list(&DIGEST_BITS))
        .define("KEY_MASK", format!("{:#x}UL", cipher.form.key_mask()))
        .define("IS_TRIPCODE", u8::from(cipher.form == Form::Tripcode))
        .define("IS_EXTENDED", u8::from(cipher.form == Form::Extended))
        .define("ASIDE_BITS", format!("{aside_bits:#x}UL"))
        .define("KEEPS_IN_STEP", u8::from(aside_bits != 0))
        // PoCL takes minutes to compile sixteen rounds.
        .define("EACH_ROUND_PAIR", if device.is_card { "UNROLL" } else { "ROLLED" })
        .code(&traced(cipher, device.is_nvidia))
        .code(include_str!("cipher.h"))
}

/// The kernel `des_search`, for any batch.
pub fn general(cipher: &Cipher, device: &Info) -> Source {
    common(cipher, device, 0).code(include_str!("general.h"))
}

/// The kernel `try_rules`, for descrypt, LM and tripcode.
pub fn ruled(cipher: &Cipher, device: &Info, rules: &dyn Rulebook) -> Source {
    with_rules(common(cipher, device, 0), rules)
        .define("KEY_BYTES", cipher.key_bytes)
        .define("KEYS_A_GUESS", cipher.keys_a_guess())
        .define("CRYPT_ENCRYPTIONS", ENCRYPTIONS)
        .code(include_str!("ruled.h"))
        .cap_registers(255)
}

/// The kernel `des_search`, for one shape.
pub fn headed(cipher: &Cipher, device: &Info, shape: Shape) -> Source {
    let is_shared = |bit: &u8| {
        cipher.schedule.as_flattened().contains(bit) && shape.varying_bits() >> bit & 1 == 0
    };
    let salt_registers = if shape.salt.is_some() { 0 } else { cipher.form.salt_bits() };
    let aside = (0..64).filter(is_shared).take(SPARE_REGISTERS - salt_registers.max(12));
    common(cipher, device, aside.map(|bit| 1 << bit).sum())
        .define("VARYING_BITS", format!("{:#x}UL", shape.varying_bits()))
        .define("HAS_SALT", u8::from(shape.salt.is_some()))
        .define("SALT", shape.salt.unwrap_or(0))
        .code(include_str!("headed.h"))
        .cap_registers(255)
}
