// A sweep's test for any number of targets.

typedef struct {
    GLOBAL const Batch *batch;
    GLOBAL const Salt *salt;
    GLOBAL const u32 *bitmap;
    u32 bitmap_words;
} Test;

INLINE Test test_for(GLOBAL const Batch *batch, u32 place, GLOBAL const word *aims,
                     const word *fixed) {
    Pair pair = {place, 0};
    GLOBAL const Salt *salt = salt_of(batch, pair);
    Test test = {batch, salt, bitmap_of(batch, salt), salt->bitmap_words};
    return test;
}

INLINE bool is_likely(Test test, const word *block, const word *row, u64 *key) {
    word digest[DIGEST_WORDS];
    reset(digest);
    compress(digest, block);
    *key = key_of(digest);
    return passes(test.bitmap, test.bitmap_words, *key);
}

INLINE bool is_hit(Test test, const word *block, u64 key) {
    return has_key(test.batch, test.salt, key);
}
