// Tries a text: in registers if it is short and plain, and otherwise a byte at a time.

#define SHORT_BYTES (IS_WIDE ? 27 : 55)
#define SHORT_WORDS (SHORT_BYTES / 4 + 1)
#define NEAR_TEXT(shared) ((SHARED u8 *)shared + NEAR_BYTES * index_in_group())

// One guess on one salt.
typedef struct {
    GLOBAL const Batch *batch;
    GLOBAL Hits *hits;
    u64 guess;
    u32 salt;
} Attempt;

INLINE GLOBAL const Salt *salt_for(Attempt attempt) {
    Pair pair = {attempt.salt, 0};
    return salt_of(attempt.batch, pair);
}

INLINE void judge(Attempt attempt, const word *digest) {
    GLOBAL const Salt *salt = salt_for(attempt);
    if (passes(bitmap_of(attempt.batch, salt), salt->bitmap_words, key_of(digest)) &&
        has_key(attempt.batch, salt, key_of(digest)))
        report(attempt.hits, attempt.salt, attempt.guess);
}

// Word `i` of a message, from its bytes in little-endian words.
INLINE word message_word(const u32 *packed, u32 i) {
    if (IS_WIDE)
        return pick_bytes(packed[i / 2], i % 2 ? 0x4342 : 0x4140);
    if (WORD_BYTES == 8)
        return (u64)pick_bytes(packed[2 * i], 0x0123) << 32 | pick_bytes(packed[2 * i + 1], 0x0123);
    return IS_BIG_ENDIAN ? pick_bytes(packed[i], 0x0123) : packed[i];
}

// Returns false if the text is one for `try_long`. What follows it in memory is overwritten.
INLINE bool try_short(Attempt attempt, SHARED u8 *text, u32 length) {
    u32 salt_length = IS_SALTED ? salt_for(attempt)->length : 0;
    if (length + salt_length > SHORT_BYTES)
        return false;
    ROLLED for (u32 i = 0; i < salt_length; i++) text[length++] =
        at_offset(attempt.batch, salt_for(attempt)->bytes)[i];

    SHARED u32 *stored = (SHARED u32 *)text;
    u32 last = length / 4, marker = 0x80U << 8 * (length % 4);
    u32 end = stored[last] & ((marker >> 7) - 1), all_bits = end, packed[SHORT_WORDS];
    ROLLED for (u32 i = 0; IS_WIDE && i < last; i++) all_bits |= stored[i];
    if (IS_WIDE && all_bits & 0x80808080U)
        return false;
    stored[last] = end | marker;
    UNROLL for (u32 i = 0; i < SHORT_WORDS; i++) packed[i] = i <= last ? stored[i] : 0;

    word block[16], digest[DIGEST_WORDS];
    UNROLL for (u32 i = 0; i < 16; i++) block[i] = i < WORDS(56) ? message_word(packed, i) : 0;
    block[IS_BIG_ENDIAN ? 15 : 14] = (IS_WIDE ? 16 : 8) * length;
    reset(digest);
    compress(digest, block);
    judge(attempt, digest);
    return true;
}

INLINE void add_byte(Hasher *hasher, u32 byte) {
    u32 place = hasher->total % BLOCK_BYTES / WORD_BYTES, offset = hasher->total % WORD_BYTES;
    hasher->pending[place] =
        (offset ? hasher->pending[place] : 0) | later(one_byte(byte), 8 * offset);
    if (++hasher->total % BLOCK_BYTES == 0)
        compress_blocks(hasher->state, hasher->pending, 1);
}

#define NOT_UTF8 0xffffffffU

// The character at `*at`, which moves past it.
INLINE u32 next_character(const u8 *text, u32 length, u32 *at) {
    u32 first = text[(*at)++];
    if (first < 0x80)
        return first;
    u32 more = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3, code = first & 0x3f >> more;
    if (first < 0xc0 || first > 0xf7 || *at + more > length)
        return NOT_UTF8;
    for (u32 i = 0; i < more; i++) {
        u32 byte = text[(*at)++];
        if (byte >> 6 != 2)
            return NOT_UTF8;
        code = code << 6 | (byte & 63);
    }
    u32 least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x10000;
    return code < least || code > 0x10ffff || code >> 11 == 0xd800 >> 11 ? NOT_UTF8 : code;
}

// Adds the text's characters in UTF-16LE. If it is not UTF-8, each byte is one.
INLINE void add_wide(Hasher *hasher, const u8 *text, u32 length) {
    bool is_utf8 = true;
    for (u32 at = 0; at < length && is_utf8;)
        is_utf8 = next_character(text, length, &at) != NOT_UTF8;
    for (u32 at = 0; at < length;) {
        u32 code = is_utf8 ? next_character(text, length, &at) : text[at++];
        u32 surrogates = (0xd7c0 + (code >> 10)) | (0xdc00 + (code & 1023)) << 16;
        ROLLED for (u32 i = 0; i < (code > 0xffff ? 4 : 2); i++)
            add_byte(hasher, (code > 0xffff ? surrogates : code) >> 8 * i & 255);
    }
}

OUTLINED void try_long(Attempt attempt, const u8 *text, u32 length) {
    GLOBAL const Salt *salt = salt_for(attempt);
    Hasher hasher;
    begin(&hasher);
    if (IS_WIDE)
        add_wide(&hasher, text, length);
    ROLLED for (u32 i = 0; !IS_WIDE && i < length + salt->length; i++)
        add_byte(&hasher, i < length ? text[i] : at_offset(attempt.batch, salt->bytes)[i - length]);
    word digest[DIGEST_WORDS];
    finish(&hasher, digest);
    judge(attempt, digest);
}
