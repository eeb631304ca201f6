// Messages of any length for the traced hash. A text is an array of words in the hash's byte order;
// what it holds past its length does not matter.

#define WORD_BITS (8 * WORD_BYTES)
#define BLOCK_BYTES (16 * WORD_BYTES)
#define DIGEST_BYTES (DIGEST_WORDS * WORD_BYTES)
#define WORDS(bytes) (((bytes) + WORD_BYTES - 1) / WORD_BYTES)

// Moves a word's bytes toward the end or the start of the text.
INLINE word later(word x, u32 bits) { return IS_BIG_ENDIAN ? x >> bits : x << bits; }
INLINE word earlier(word x, u32 bits) { return IS_BIG_ENDIAN ? x << bits : x >> bits; }

// A text of one byte.
INLINE word one_byte(u32 byte) { return (word)byte << (IS_BIG_ENDIAN ? WORD_BITS - 8 : 0); }

INLINE u32 byte_in(word x, u32 i) {
    return (u32)(x >> 8 * (IS_BIG_ENDIAN ? WORD_BYTES - 1 - i : i)) & 255;
}

// The first `bytes` bytes of a word, and then zeros.
INLINE word cut(word x, u32 bytes) {
    return bytes < WORD_BYTES ? x & ~later(~(word)0, 8 * bytes) : x;
}

INLINE void load_text(word *text, Bytes bytes) {
    for (u32 i = 0; i < bytes.length; i += WORD_BYTES) {
        word packed = 0;
        for (u32 j = 0; j < WORD_BYTES && i + j < bytes.length; j++)
            packed |= later(one_byte(byte_at(bytes, i + j)), 8 * j);
        text[i / WORD_BYTES] = packed;
    }
}

// Returns the new length. The message needs room for two words more.
INLINE u32 append(word *message, u32 length, const word *text, u32 text_length) {
    word *end = message + length / WORD_BYTES;
    u32 offset = length % WORD_BYTES;
    word carry = offset ? cut(*end, offset) : 0;
    for (u32 i = 0; i < WORDS(text_length); i++) {
        *end++ = carry | later(text[i], 8 * offset);
        // Two shifts, since one by the whole width is undefined.
        carry = earlier(earlier(text[i], WORD_BITS - 8 - 8 * offset), 8);
    }
    *end = carry;
    return length + text_length;
}

// The program's one copy of the compression function.
OUTLINED void compress_blocks(word *state, const word *message, u32 blocks) {
    word working[DIGEST_WORDS];
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) working[i] = state[i];
    ROLLED for (u32 block = 0; block < blocks; block++) compress(working, message + 16 * block);
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) state[i] = working[i];
}

// Pads and compresses the last `length` bytes of a message of `total` bytes.
INLINE void compress_last(word *state, word *message, u32 length, u32 total) {
    u32 last = length / WORD_BYTES, offset = length % WORD_BYTES, blocks = (last + 2) / 16 + 1;
    message[last] = (offset ? cut(message[last], offset) : 0) | later(one_byte(0x80), 8 * offset);
    for (u32 i = last + 1; i < 16 * blocks; i++)
        message[i] = 0;
    message[16 * blocks - (IS_BIG_ENDIAN ? 1 : 2)] = 8 * total;
    compress_blocks(state, message, blocks);
}

// Takes texts of up to MAX_PASSWORD bytes, any number of them.
typedef struct {
    word state[DIGEST_WORDS], pending[WORDS(MAX_PASSWORD) + 18];
    u32 total;
} Hasher;

INLINE void begin(Hasher *hasher) {
    reset(hasher->state);
    hasher->total = 0;
}

OUTLINED void update(Hasher *hasher, const word *text, u32 length) {
    u32 pending = append(hasher->pending, hasher->total % BLOCK_BYTES, text, length);
    u32 blocks = pending / BLOCK_BYTES;
    hasher->total += length;
    if (blocks > 0) {
        compress_blocks(hasher->state, hasher->pending, blocks);
        for (u32 i = 0; i < WORDS(pending % BLOCK_BYTES); i++)
            hasher->pending[i] = hasher->pending[16 * blocks + i];
    }
}

// Adds a digest, repeated and cut to `length`.
INLINE void update_cycled(Hasher *hasher, const word *digest, u32 length) {
    for (u32 done = 0; done < length; done += DIGEST_BYTES)
        update(hasher, digest, length - done < DIGEST_BYTES ? length - done : DIGEST_BYTES);
}

// Writes the digest, and begins anew.
OUTLINED void finish(Hasher *hasher, word *digest) {
    compress_last(hasher->state, hasher->pending, hasher->total % BLOCK_BYTES, hasher->total);
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) digest[i] = hasher->state[i];
    begin(hasher);
}

// It reads only the first 8 bytes, which are all that some callers have.
INLINE u64 key_of(const word *digest) {
    u64 first = digest[0], second = digest[WORDS(8) - 1];
    if (!IS_BIG_ENDIAN)
        return WORD_BYTES == 8 ? first : second << 32 | first;
    u32 low = WORD_BYTES == 8 ? first >> 32 : first, high = WORD_BYTES == 8 ? first : second;
    return (u64)pick_bytes(high, 0x0123) << 32 | pick_bytes(low, 0x0123);
}
