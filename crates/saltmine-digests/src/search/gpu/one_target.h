// A sweep's test for one target. It compares one word, and the host sorts out the rest.

typedef struct {
    word aim;
} Test;

INLINE Test test_for(GLOBAL const Batch *batch, u32 salt, GLOBAL const word *aims,
                     const word *fixed) {
    word digest[DIGEST_WORDS];
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) digest[i] = aims[i];
    Test test;
    aim(&test.aim, digest, fixed);
    return test;
}

INLINE bool is_likely(Test test, const word *block, const word *row, u64 *key) {
    *key = 0;
    word result;
    probe(&result, block, row);
    return result == test.aim;
}

INLINE bool is_hit(Test test, const word *block, u64 key) { return true; }
