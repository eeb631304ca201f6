//! Blowfish for several keys at once: by turns on a core, and side by side in a GPU's shared memory.

pub use saltmine_core::kdf::bcrypt::PI;

use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_lanes::{Row, in_order};
use saltmine_search::gpu::{BoxLayout, Boxes};

/// What is tuned in a kernel that has its boxes in shared memory.
pub const KNOBS: &[Knob] = &[HASHES_PER_WARP, COLUMNS];
pub(crate) const HASHES_PER_WARP: Knob = Knob { name: "hashes-per-warp", values: &[28, 14, 8] };
pub(crate) const COLUMNS: Knob = Knob { name: "columns", values: &[32, 1] };

/// Subkeys and then S-boxes, in the order that an expansion rewrites them.
pub type State = [u32; PI.len()];

/// Encrypts one block under each state.
#[inline(always)]
pub fn encrypt<const N: usize>(states: &[State; N], blocks: &mut [[u32; 2]; N]) {
    for hash in 0..N {
        blocks[hash][0] ^= states[hash][0];
    }
    seq_macro::seq!(ROUND in 1..=16 {
        for hash in 0..N {
            let (state, [left, right]) = (&states[hash], blocks[hash]);
            let lookup = |sbox: usize| state[18 + 256 * sbox + (left as usize >> (24 - 8 * sbox) & 255)];
            let mixed = (lookup(0).wrapping_add(lookup(1)) ^ lookup(2)).wrapping_add(lookup(3));
            blocks[hash] = [in_order(in_order(right ^ state[ROUND]) ^ mixed), left];
        }
    });
    for hash in 0..N {
        blocks[hash] = [blocks[hash][1] ^ states[hash][17], blocks[hash][0]];
    }
}

/// Blowfish's key schedule, with so many words of `salts` mixed into the blocks by turns.
pub fn expand<R: Row, const N: usize, const SALT_WORDS: usize>(
    states: &mut [State; N],
    keys: &[[u32; 18]; N],
    salts: &[[u32; 18]; N],
) {
    R::outlined(
        #[inline(always)]
        || {
            for (state, key) in states.iter_mut().zip(keys) {
                state.iter_mut().zip(key).for_each(|(subkey, word)| *subkey ^= word);
            }
            let mut blocks = [[0; 2]; N];
            for pair in 0..PI.len() / 2 {
                for hash in 0..if SALT_WORDS > 0 { N } else { 0 } {
                    let [left, right] = salts[hash].as_chunks().0[pair % (SALT_WORDS / 2).max(1)];
                    blocks[hash] = [blocks[hash][0] ^ left, blocks[hash][1] ^ right];
                }
                encrypt(states, &mut blocks);
                for hash in 0..N {
                    [states[hash][2 * pair], states[hash][2 * pair + 1]] = blocks[hash];
                }
            }
        },
    );
}

/// How a group's boxes lie in shared memory.
pub fn layout(device: &Info, tuning: &Tuning) -> BoxLayout {
    let [columns, per_warp] = [COLUMNS, HASHES_PER_WARP].map(|knob| tuning.get(&knob) as usize);
    BoxLayout::new(device, Boxes { count: 4, entry_bytes: 4, threads: 1 }, columns, per_warp)
}

/// Appends the layout and `cipher.h` to a kernel.
pub fn describe(source: Source, device: &Info, tuning: &Tuning) -> Source {
    (layout(device, tuning).describe(source))
        .define("PI_WORDS", PI.map(|word| format!("{word:#x}")).join(", "))
        .code(include_str!("cipher.h"))
}
