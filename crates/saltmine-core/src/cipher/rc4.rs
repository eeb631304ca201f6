//! RC4. Each swap waits for the last, so several keys take turns.

use std::array::from_fn;

/// XORs each of `texts`, which have one length, with the stream of its key. The keys have one length too.
#[inline]
pub fn apply<const N: usize>(keys: [&[u8]; N], texts: [&mut [u8]; N]) {
    const UNKEYED: [u8; 256] = {
        let (mut state, mut i) = ([0; 256], 0);
        while i < 256 {
            (state[i], i) = (i as u8, i + 1);
        }
        state
    };
    let (mut states, mut others) = ([UNKEYED; N], [0u8; N]);
    let bytes: [[u8; N]; 32] = from_fn(|i| from_fn(|key| *keys[key].get(i).unwrap_or(&0)));
    for (i, bytes) in (0..256).zip(bytes[..keys[0].len()].iter().cycle()) {
        for key in 0..N {
            others[key] = others[key].wrapping_add(states[key][i]).wrapping_add(bytes[key]);
            states[key].swap(i, others[key].into());
        }
    }
    let mut others = [0u8; N];
    for place in 0..texts[0].len() {
        for key in 0..N {
            let (state, i) = (&mut states[key], (place + 1) % 256);
            others[key] = others[key].wrapping_add(state[i]);
            let sum = state[i].wrapping_add(state[usize::from(others[key])]);
            state.swap(i, others[key].into());
            texts[key][place] ^= state[usize::from(sum)];
        }
    }
}

/// `text` under a `key` of 1 to 32 bytes.
pub fn applied(key: &[u8], text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    apply([key], [&mut text]);
    text
}
