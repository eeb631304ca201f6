// The loop for one password length and salt length, all in registers. Either a switch assembles
// each message for one compression body, or each pattern has a body, in which its constants fold.

#define EACH_HASH UNROLL for (u32 h = 0; h < HASHES_PER_THREAD; h++)

#define BODY(step)                                                                                 \
    {                                                                                              \
        EACH_HASH assemble(step, message[h], digest[h], salt[h], password[h]);                     \
        EACH_HASH compress(next[h], message[h]);                                                   \
    }
// A tree of branches to the eight bodies. A chain of tests compiles to more moves.
#define BY_PASSWORD(bits)                                                                          \
    if (pattern & SECOND_PASSWORD)                                                                 \
    BODY(bits | SECOND_PASSWORD) else BODY(bits)
#define BY_SALT(bits)                                                                              \
    if (pattern & WITH_SALT) {                                                                     \
        BY_PASSWORD(bits | WITH_SALT)                                                              \
    } else {                                                                                       \
        BY_PASSWORD(bits)                                                                          \
    }

// BLOCK_COUNTS has four bits for each pattern. Most shapes need no loop over blocks at all.
INLINE u32 blocks_in(u32 pattern) {
    return BLOCK_COUNTS == 0x11111111U ? 1 : (BLOCK_COUNTS >> 4 * pattern) & 15;
}

// Runs the rounds from `first` up to `end`. The arguments are those of the general loop.
KERNEL crypt_loop(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first, u32 end) {
    u32 thread = thread_index(), threads = (lanes.count - 1) / HASHES_PER_THREAD + 1;
    if (thread >= threads)
        return;
    // One word more, since an array may not be empty.
    word salt[HASHES_PER_THREAD][SALT_WORDS + 1], password[HASHES_PER_THREAD][PASSWORD_WORDS + 1];
    word digest[HASHES_PER_THREAD][DIGEST_WORDS];
    EACH_HASH {
        u32 lane = thread + h * threads < lanes.count ? thread + h * threads : thread;
        load_state(digest[h], DIGEST_WORDS, state + lane, 0, lanes);
        load_state(salt[h], SALT_WORDS, state + lane, SALT_AT, lanes);
        load_state(password[h], PASSWORD_WORDS, state + lane, PASSWORD_AT, lanes);
    }

    ROLLED for (u32 round = first; round < end; round++) {
        u32 pattern = pattern_of(round);
        word next[HASHES_PER_THREAD][DIGEST_WORDS], message[HASHES_PER_THREAD][16];
        EACH_HASH reset(next[h]);
        if (HAS_OWN_BODIES && pattern & DIGEST_LAST) {
            BY_SALT(DIGEST_LAST)
        } else if (HAS_OWN_BODIES) {
            BY_SALT(0)
        } else {
            ROLLED for (u32 block = 0; block == 0 || block < blocks_in(pattern); block++)
                BODY(8 * block + pattern)
        }
        EACH_HASH UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) digest[h][i] = next[h][i];
    }

    EACH_HASH if (thread + h * threads < lanes.count)
        store_digest(digest[h], state + thread + h * threads, lanes);
}
