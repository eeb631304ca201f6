// A sweep's test by a circuit. The block is the password. For one target it compares the word
// PROBED, so that the steps after that fold away, and the host sorts out the rest.

typedef struct {
    GLOBAL const Batch *batch;
    GLOBAL const Salt *own;
    GLOBAL const u32 *bitmap;
    u32 bitmap_words, aim, salt[SALT_BYTES / 4 + 1], registers[REGISTERS];
} Test;

INLINE Test test_for(GLOBAL const Batch *batch, u32 place, GLOBAL const u32 *aims,
                     const u32 *fixed) {
    Pair pair = {place, 0};
    GLOBAL const Salt *own = salt_of(batch, pair);
    Test test = {batch, own, bitmap_of(batch, own), own->bitmap_words,
                 HAS_ONE_TARGET ? aims[PROBED] : 0};
    load_salt(test.salt, batch, pair);
    prepare(test.registers, fixed, test.salt);
    return test;
}

INLINE bool is_likely(Test test, const u32 *block, const u32 *row, u64 *key) {
    u32 value[VALUE_WORDS];
    circuit(value, test.registers, block, test.salt, 0);
    *key = joined(value[1], value[0]);
    return HAS_ONE_TARGET ? value[PROBED] == test.aim
                          : passes(test.bitmap, test.bitmap_words, value[0]);
}

INLINE bool is_hit(Test test, const u32 *block, u64 key) {
    return HAS_ONE_TARGET || has_key(test.batch, test.own, key);
}
