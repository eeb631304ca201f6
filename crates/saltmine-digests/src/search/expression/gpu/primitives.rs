//! The C of an expression's functions: `take_NAME(state, block)`, over words of 32 bits.

use crate::functions::{
    BlockHash, Md4, Md5, Ripemd160, Sha1, Sha256, Sha512, keccak, traced_compression,
};
use crate::search::expression::layout::{Layout, Primitive};
use saltmine_core::kdf::expression::Expression;
use saltmine_devices::gpu::Source;
use saltmine_lanes::Tracer;
use saltmine_search::gpu::batch_source;

fn compression<H: BlockHash>(name: &str) -> String {
    traced_compression::<H>(name, H::compress)
}

fn keccak_round(name: &str) -> String {
    let tracer = Tracer::begin();
    let (mut state, [constant]) = (tracer.load("state"), tracer.load("round_constant"));
    keccak::round(&mut state, constant);
    tracer.store("state", &state);
    tracer.function(name, "u64 *state, const u64 *round_constant")
}

pub fn list<T: std::fmt::LowerHex>(numbers: &[T], suffix: &str) -> String {
    Vec::from_iter(numbers.iter().map(|number| format!("{number:#x}{suffix}"))).join(", ")
}

/// The start of each program of `expression`. With `has_fixed_lengths`, the compiler sees the padding.
pub fn source(expression: Expression, has_fixed_lengths: bool) -> Source {
    let mut source = batch_source()
        .define("VALUE_WORDS", expression.bytes() / 4)
        .define("SUMS", u8::from(expression.repeat.is_some_and(|repeat| repeat.sums)))
        .code(include_str!("steps.h"));
    for function in expression.functions() {
        let (name, block_words) = (function.name(), function.block_bytes() / 4);
        let (take, wide) = (&format!("take_{name}"), &format!("wide_{name}"));
        source = source.code(&match Layout::of(function).primitive {
            Primitive::Md4 => compression::<Md4>(take),
            Primitive::Md5 => compression::<Md5>(take),
            Primitive::Sha1 if has_fixed_lengths => traced_compression::<Sha1>(take, Sha1::compress_sparse),
            Primitive::Sha1 => compression::<Sha1>(take),
            Primitive::Sha256 => compression::<Sha256>(take),
            Primitive::Ripemd160 => compression::<Ripemd160>(take),
            Primitive::Sha512 => compression::<Sha512>(wide) + &format!("IN_HALVES({take}, {wide})\n"),
            Primitive::Keccak => {
                let constants = list(&keccak::CONSTANTS, "UL");
                keccak_round(wide) + &format!("TABLE u64 {wide}_k[] = {{{constants}}};\nSPONGE({take}, {wide}, {block_words})\n")
            }
        });
    }
    source
}
