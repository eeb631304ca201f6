// RC4 with each thread's state in a bank of shared memory, four bytes to a row.
#define STATE_AT(i) state[((i)&252) * GROUP + ((i)&3)]
// After so many swaps both the key and a row begin again.
#define SWAPS (PADDED_KEY_BYTES % 4 == 0 ? PADDED_KEY_BYTES : 4 * PADDED_KEY_BYTES)

// The state under the start of `digest`, with `flips` in each byte.
INLINE void set_key(SHARED u8 *state, const u32 *digest, u32 flips) {
    u32 key[PADDED_KEY_BYTES], j = 0;
    UNROLL for (u32 i = 0; i < PADDED_KEY_BYTES; i++) key[i] =
        i < KEY_BYTES ? in_order(digest[i / 4]) >> 8 * (i % 4) ^ flips : 0;
    UNROLL for (u32 i = 0; i < 64; i++)((SHARED u32 *)state)[i * GROUP] =
        0x03020100 + 0x04040404 * i;
    ROLLED for (u32 done = 0; done < 256; done += SWAPS) {
        SHARED u8 *rows = state + done * GROUP;
        UNROLL for (u32 i = 0; i < SWAPS; i++) {
            if (i == 256 % SWAPS && i > 0 && done + i == 256)
                break;
            u32 own = rows[i / 4 * 4 * GROUP + i % 4];
            j += own + key[i % PADDED_KEY_BYTES];
            u32 other = STATE_AT(j);
            STATE_AT(j) = own;
            rows[i / 4 * 4 * GROUP + i % 4] = other;
        }
    }
}

// XORs the start of its stream into so many `words`, each with its first byte lowest.
INLINE void apply_stream(SHARED u8 *state, u32 *words, u32 count) {
    u32 j = 0;
    UNROLL for (u32 i = 1; i <= 4 * count; i++) {
        u32 own = STATE_AT(i);
        j += own;
        u32 other = STATE_AT(j);
        STATE_AT(j) = own;
        STATE_AT(i) = other;
        words[(i - 1) / 4] ^= (u32)STATE_AT(own + other) << 8 * ((i - 1) % 4);
    }
}
