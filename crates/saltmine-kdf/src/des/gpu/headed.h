// A thread's slices share a head, which is one of the batch's guesses. They differ in their tails,
// or, with no VARYING_BITS, in their salts. Both come in bitslice form, as tables with a column for
// each word of 32. The rows of `tails` are the password's 64 bits. Those of `salts` are the salt's
// 32, and then for each cube of the sieve 32 that say which bits count, and their 32 values.
//
// A rolled key schedule, a cap of 128 registers, groups of 384 and every key bit on the ALU each
// cost 5 to 13%, and a schedule that is expanded in memory 78%.

// Threads count through the words, and then through the heads. All tails have the bits `fixed`.
typedef struct {
    u32 first, end, words, cubes, encryptions, salts, fixed[2];
} Share;

KERNEL des_search(GLOBAL const Batch *batch, GLOBAL const u32 *tails, GLOBAL const u32 *salts,
                  Share share, GLOBAL Hits *hits) {
    u32 thread = share.first + thread_index();
    if (thread >= share.end)
        return;
    u32 word = thread % share.words, stride = VARYING_BITS ? 1 : share.words;
    salts += VARYING_BITS ? 0 : word;
    Pair pair = {0, thread / share.words};
    u64 head = pack(guess_bytes(batch, pair), 0) | (u64)share.fixed[1] << 32 | share.fixed[0];

    Slices slices;
    UNROLL for (u32 i = 0; i < 64; i++) {
        slices.password[i] = VARYING_BITS >> i & 1 ? tails[i * share.words + word] : every(head, i);
        slices.sign[i] = sign_of(slices.password[i]);
    }
    UNROLL for (u32 i = 0; i < 32; i++) slices.salt[i] = IS_TRIPCODE ? every(tripcode_salt(head), i)
                                                         : HAS_SALT  ? every(SALT, i)
                                                                     : salts[i * stride];
    load_first_block(&slices);
    encrypt(&slices, share.encryptions);

    u32 passed = 0;
    ROLLED for (u32 cube = 0; cube < share.cubes; cube++) {
        GLOBAL const u32 *care = salts + (32 + 64 * cube) * stride;
        u32 misses = 0;
        UNROLL for (u32 i = 0; i < 32; i++) misses |=
            (slices.block[i] ^ care[(32 + i) * stride]) & care[i * stride];
        passed |= ~misses;
    }
    if (!passed)
        return;
    u32 low[32], high[32];
    finish(&slices, low, high);
    ROLLED while (passed) {
        u32 i = 31 - clz(passed), slice = 32 * word + i;
        passed ^= 1U << i;
        pair.salt = VARYING_BITS ? 0 : slice;
        if (pair.salt < share.salts && is_wanted(batch, salt_of(batch, pair), low[i], high[i]))
            report(hits, pair.salt, (u64)pair.guess << 32 | (VARYING_BITS ? slice : 0));
    }
}
