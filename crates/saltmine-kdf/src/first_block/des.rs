//! DES by tables, for a key of its own in each thread. `des.h` is the other side.
//!
//! A half of the key is 28 bits at the top of a word. Each S-box's six bits are the bottom of a byte:
//! those of boxes 1, 3, 5 and 7 in one word, and the others in a second.

use saltmine_core::kdf::des::tables::{
    INITIAL_PERMUTATION, LEFT_SHIFTS, PERMUTATION, PERMUTED_CHOICE_1, PERMUTED_CHOICE_2, sbox,
};
use saltmine_devices::gpu::{Info, Source, Tuning};
use saltmine_search::gpu::with_tables;
use std::collections::BTreeMap;

/// What seven bits of a half give to its four boxes. `piece` counts through both halves.
fn key_entry(piece: usize, bits: u32) -> u32 {
    let chosen =
        PERMUTED_CHOICE_2.iter().enumerate().filter(|&(_, bit)| usize::from(bit - 1) / 7 == piece);
    chosen
        .map(|(i, bit)| (bits >> (6 - (bit - 1) % 7) & 1) << (8 * (3 - i / 6 % 4) + 5 - i % 6))
        .sum()
}

fn box_entry(index: usize, input: usize) -> u32 {
    let outputs = u32::from(sbox(index, input)) << (28 - 4 * index);
    PERMUTATION.iter().fold(0, |word, bit| word << 1 | outputs >> (32 - bit) & 1)
}

/// Where the standard's `bit` of a block lies, as a word and a place in it, if words have their first byte lowest.
fn in_bytes(bit: u8) -> (usize, usize) {
    let bit = usize::from(bit - 1);
    (bit / 32, bit % 32 / 8 * 8 + 7 - bit % 8)
}

/// A C function from `in` to `out` that moves bits, each as a pair of such places. Bits that go equally far go together.
fn moving(name: &str, moves: impl Iterator<Item = ((usize, usize), (usize, usize))>) -> String {
    let mut masks: BTreeMap<[usize; 3], u32> = BTreeMap::new();
    for ((from, bit), (to, place)) in moves {
        *masks.entry([to, from, (32 + place - bit) % 32]).or_default() |= 1 << place;
    }
    let term = |([to, from, turn], mask): ([usize; 3], u32)| match turn {
        0 => format!("    out[{to}] |= in[{from}] & {mask:#x}U;\n"),
        _ => format!("    out[{to}] |= rotl_u32(in[{from}], {turn}) & {mask:#x}U;\n"),
    };
    let terms = String::from_iter(masks.into_iter().map(term));
    format!("INLINE void {name}(u32 *out, const u32 *in) {{\n    out[0] = out[1] = 0;\n{terms}}}\n")
}

/// Appends `des.h` and its tables.
pub fn with_des(source: Source, device: &Info, tuning: &Tuning) -> Source {
    let keys = (0..8).flat_map(|piece| (0..128).map(move |bits| key_entry(piece, bits)));
    let boxes = (0..8).flat_map(|index| (0..64).map(move |input| box_entry(index, input)));
    let permuted =
        || (0..).zip(INITIAL_PERMUTATION).map(|(i, bit)| (in_bytes(bit), (i / 32, 31 - i % 32)));
    let chosen =
        (0..).zip(PERMUTED_CHOICE_1).map(|(i, bit)| (in_bytes(bit), (i / 28, 31 - i % 28)));
    let long_shifts: u32 =
        (0..).zip(LEFT_SHIFTS).map(|(round, shift)| (shift as u32 - 1) << round).sum();
    with_tables(source, device, tuning, &Vec::from_iter(keys.chain(boxes)))
        .define("LONG_SHIFTS", long_shifts)
        .code(&moving("halves_of_key", chosen))
        .code(&moving("halves_of_block", permuted()))
        .code(&moving("block_of_halves", permuted().map(|(from, to)| (to, from))))
        .code(include_str!("des.h"))
}
