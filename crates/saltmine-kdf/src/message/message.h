// A padded message in private memory. From one guess to the next, mostly its tail alone changes.
#define MESSAGE_WORDS ((2 * MAX_PASSWORD + 128) / 4)

// In this form it folds for a constant.
INLINE u32 in_order(u32 x) {
    return IS_BIG_ENDIAN ? x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24 : x;
}

INLINE void put(u32 *message, u32 at, u32 byte) {
    ((u8 *)message)[IS_BIG_ENDIAN ? at ^ 3 : at] = byte;
}

INLINE void put_all(u32 *message, u32 at, GLOBAL const u8 *bytes, u32 count) {
    ROLLED for (u32 i = 0; i < count; i++) put(message, at + i, bytes[i]);
}

// Clears a message of `length` bytes, and pads it. Returns its blocks.
INLINE u32 frame(u32 *message, u32 length) {
    u32 blocks = (length + 8) / 64 + 1;
    ROLLED for (u32 block = 0; block < blocks; block++) {
        UNROLL for (u32 i = 0; i < 16; i++) message[16 * block + i] = 0;
    }
    put(message, length, 0x80);
    message[16 * blocks - 2 + IS_BIG_ENDIAN] = 8 * length;
    return blocks;
}

// Writes what is new of the first `most` bytes of a guess, each `width` bytes after the last.
INLINE void put_guess(u32 *message, u32 at, u32 width, Cursor *cursor, u32 most) {
    Bytes guess = cursor->guess;
    if (cursor->has_new_head)
        ROLLED for (u32 i = 0; i < min(guess.head_length, most); i++)
            put(message, at + width * i, guess.head[i]);
    ROLLED for (u32 i = guess.head_length; i < min(guess.length, most); i++)
        put(message, at + width * i, guess.tail[i - guess.head_length]);
}

INLINE void hash_blocks(u32 *digest, const u32 *message, u32 blocks) {
    reset(digest);
    ROLLED for (u32 block = 0; block < blocks; block++) compress(digest, message + 16 * block);
}

// The digest of the first `kept` bytes of `words` and then so many `zeros`. Both counts are
// constants.
INLINE void hash_short(u32 *digest, const u32 *words, u32 kept, u32 zeros) {
    u32 block[16], length = kept + zeros;
    UNROLL for (u32 i = 0; i < 16; i++) {
        u32 mask = 4 * i + 4 <= kept ? ~0u : in_order((1u << 8 * (kept % 4)) - 1);
        block[i] = (4 * i < kept ? words[i] & mask : 0) |
                   (i == length / 4 ? in_order(0x80u << 8 * (length % 4)) : 0);
    }
    block[14 + IS_BIG_ENDIAN] = 8 * length;
    reset(digest);
    compress(digest, block);
}
