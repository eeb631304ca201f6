// One function over a text in private memory, which starts at a word. Its digest goes `to` a place
// at or before that, and the end of the digest is returned.

OUTLINED u32 OWN(absorb)(u8 *text, u32 start, u32 blocks, u32 to) {
    u32 state[] = {FIRST_STATE}, block[BLOCK_WORDS];
    ROLLED for (const u32 *words = (const u32 *)(text + start); blocks > 0;
                blocks--, words += BLOCK_WORDS) {
        UNROLL for (u32 i = 0; i < BLOCK_WORDS; i++) block[i] =
            IS_BIG ? pick_bytes(words[i], 0x0123) : words[i];
        OWN(take)(state, block);
    }
    UNROLL for (u32 i = 0; i < OWN_BYTES; i++) text[to + i] =
        state[i / 4] >> 8 * (IS_BIG ? 3 - i % 4 : i % 4);
    return to + OWN_BYTES;
}

// `layout.rs` pads in the same way.
INLINE u32 OWN(hash)(u8 *text, u32 start, u32 end, u32 to) {
    u32 *words = (u32 *)(text + start), length = end - start;
    u32 blocks = (length + LENGTH_BYTES) / (4 * BLOCK_WORDS) + 1, last = blocks * BLOCK_WORDS - 1;
    u32 bits = 8 * (length % 4);
    words[length / 4] = (bits ? words[length / 4] & ~(~0U << bits) : 0) | (u32)MARKER << bits;
    ROLLED for (u32 i = length / 4 + 1; i <= last; i++) words[i] = 0;
    if (LENGTH_BYTES == 0)
        words[last] |= 0x80000000U;
    else
        words[last - !IS_BIG] = IS_BIG ? pick_bytes(8 * length, 0x0123) : 8 * length;
    return OWN(absorb)(text, start, blocks, to);
}
