// PBKDF2's three kernels. A lane keeps four digests: the states after the two key blocks, the last
// iteration's result, and the XOR of all results. Each word of all lanes lies together.

#define INNER 0
#define OUTER 1
#define LAST 2
#define SUM 3
#define EACH_WORD UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++)
#define KEPT(digest) state[((digest)*DIGEST_WORDS + i) * lanes.count + lane]

// Covers the lanes from `first` up to `end`, and does their first iteration.
KERNEL pbkdf2_start(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first,
                    u32 end) {
    u32 lane = first + thread_index();
    if (lane >= end)
        return;
    Pair pair = pair_of(batch, lanes, lane);
    Bytes guess = guess_bytes(batch, pair), salted = salt_bytes(batch, pair);
    word key[WORDS(MAX_PASSWORD)], salt[WORDS(MAX_PASSWORD)], result[DIGEST_WORDS];
    u32 number = salt_of(batch, pair)->detail;
    const word block_number = later(one_byte(number >> 8), 16) | later(one_byte(number & 255), 24);
    u32 length = guess.length;
    Hasher hasher;
    load_text(key, guess);
    load_text(salt, salted);
    if (length > BLOCK_BYTES) {
        begin(&hasher);
        update(&hasher, key, length);
        finish(&hasher, key);
        length = DIGEST_BYTES;
    }
    begin_keyed(&hasher, key, length, OUTER_PAD);
    EACH_WORD KEPT(OUTER) = hasher.state[i];
    begin_keyed(&hasher, key, length, INNER_PAD);
    EACH_WORD KEPT(INNER) = hasher.state[i];
    update(&hasher, salt, salted.length);
    update(&hasher, &block_number, IS_CHAIN ? 0 : 4);
    finish_keyed(&hasher, key, length, result);
    EACH_WORD KEPT(LAST) = KEPT(SUM) = result[i];
}

// Hashes `last` after a key block. The padding is constant, and folds away.
INLINE void hash_after(const word *keyed, word *last) {
    word block[16];
    UNROLL for (u32 i = 0; i < 16; i++) block[i] = i < DIGEST_WORDS ? last[i] : 0;
    block[DIGEST_WORDS] = one_byte(0x80);
    block[IS_BIG_ENDIAN ? 15 : 14] = 8 * (BLOCK_BYTES + DIGEST_BYTES);
    EACH_WORD last[i] = keyed[i];
    compress_sparse(last, block);
}

// Does the iterations from `first` up to `end`. A lane with fewer goes along, to keep in step.
KERNEL pbkdf2_loop(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first, u32 end) {
    u32 lane = thread_index();
    if (lane >= lanes.count)
        return;
    u32 own_end = salt_of(batch, pair_of(batch, lanes, lane))->rounds;
    word inner[DIGEST_WORDS], outer[DIGEST_WORDS], last[DIGEST_WORDS], sum[DIGEST_WORDS];
    EACH_WORD inner[i] = KEPT(INNER), outer[i] = KEPT(OUTER);
    EACH_WORD last[i] = KEPT(LAST), sum[i] = KEPT(SUM);
    ROLLED for (u32 iteration = first > 0 ? first : 1; iteration < end; iteration++) {
        UNROLL_BY(BODIES) for (u32 is_outer = 0; is_outer < 2; is_outer++) {
            word keyed[DIGEST_WORDS];
            EACH_WORD keyed[i] = is_outer ? outer[i] : inner[i];
            hash_after(keyed, last);
        }
        if (iteration < own_end)
            EACH_WORD sum[i] = IS_CHAIN ? last[i] : sum[i] ^ last[i];
        if (KEEPS_IN_STEP)
            keep_in_step();
    }
    EACH_WORD KEPT(LAST) = last[i], KEPT(SUM) = sum[i];
}

KERNEL pbkdf2_finish(GLOBAL const Batch *batch, Lanes lanes, GLOBAL const word *state,
                     GLOBAL Hits *hits) {
    u32 lane = thread_index();
    if (lane >= lanes.count)
        return;
    word derived[DIGEST_WORDS];
    EACH_WORD derived[i] = KEPT(SUM);
    Pair pair = pair_of(batch, lanes, lane);
    compare(batch, pair, final_key(derived, salt_bytes(batch, pair)), hits);
}
