// A sweep's test for targets whose last steps the host has undone, up to the last use of the word
// PIVOT. Only what passes their bitmap is hashed to the end.

typedef struct {
    GLOBAL const Batch *batch;
    GLOBAL const Salt *salt;
    GLOBAL const u32 *bitmap;
    u32 bitmap_words;
} Test;

INLINE Test test_for(GLOBAL const Batch *batch, u32 place, GLOBAL const word *aims,
                     const word *fixed) {
    Pair pair = {place, 0};
    Test test = {batch, salt_of(batch, pair), aims + 1, aims[0]};
    return test;
}

INLINE bool is_likely(Test test, const word *block, const word *row, u64 *key) {
    *key = 0;
    word result;
    probe(&result, block, block + PIVOT);
    return passes(test.bitmap, test.bitmap_words, result);
}

INLINE bool is_hit(Test test, const word *block, u64 key) {
    word digest[DIGEST_WORDS];
    reset(digest);
    compress(digest, block);
    key = key_of(digest);
    return passes(bitmap_of(test.batch, test.salt), test.salt->bitmap_words, key) &&
           has_key(test.batch, test.salt, key);
}
