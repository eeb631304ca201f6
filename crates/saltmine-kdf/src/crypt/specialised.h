// The loop for one family of lengths, all in registers. Either a switch assembles each message for
// one compression body, or each pattern has a body, in which its constants fold.

#define EACH_HASH UNROLL for (u32 h = 0; h < HASHES_PER_THREAD; h++)

#define BODY(step)                                                                                 \
    {                                                                                              \
        EACH_HASH assemble(own_step[h] + (step), message[h], digest[h], salt[h], password[h]);     \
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
#define HAS_ONE_BLOCK (BLOCK_COUNTS == 0x11111111U)

INLINE u32 blocks_in(u32 pattern) { return HAS_ONE_BLOCK ? 1 : (BLOCK_COUNTS >> 4 * pattern) & 15; }

// Changes nothing, since no round's number is that high. But a compiler that cannot tell will not
// keep every length's shifted copies in registers.
INLINE void keep_in_loop(word *text, u32 words, u32 turn) {
    UNROLL for (u32 i = 0; i < words; i++) text[i] ^= (word)0 - (turn >> 31);
}

// Runs the rounds from `first` up to `end`. The arguments are those of the general loop.
KERNEL crypt_loop(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first, u32 end) {
    u32 thread = thread_index(), threads = (lanes.count - 1) / HASHES_PER_THREAD + 1;
    if (thread >= threads)
        return;
    // One word more, since an array may not be empty.
    word salt[HASHES_PER_THREAD][SALT_WORDS + 1], password[HASHES_PER_THREAD][PASSWORD_WORDS + 1];
    word digest[HASHES_PER_THREAD][DIGEST_WORDS];
    u32 own_step[HASHES_PER_THREAD];
    EACH_HASH {
        u32 lane = thread + h * threads < lanes.count ? thread + h * threads : thread;
        load_state(digest[h], DIGEST_WORDS, state + lane, 0, lanes);
        load_state(salt[h], SALT_WORDS, state + lane, SALT_AT, lanes);
        load_state(password[h], PASSWORD_WORDS, state + lane, PASSWORD_AT, lanes);
        own_step[h] = LENGTHS == 1
                          ? 0
                          : 8 * (guess_bytes(batch, pair_of(batch, lanes, lane)).length - SHORTEST);
    }

    ROLLED for (u32 round = first; round < end; round++) {
        if (KEEPS_IN_STEP)
            keep_in_step();
        u32 pattern = pattern_of(round);
        word next[HASHES_PER_THREAD][DIGEST_WORDS], message[HASHES_PER_THREAD][16];
        EACH_HASH reset(next[h]);
        if (HAS_OWN_BODIES && pattern & DIGEST_LAST) {
            BY_SALT(DIGEST_LAST)
        } else if (HAS_OWN_BODIES) {
            BY_SALT(0)
        } else {
            ROLLED for (u32 block = 0; block == 0 || block < blocks_in(pattern); block++) {
                if (LENGTHS > 1)
                    EACH_HASH {
                        keep_in_loop(digest[h], HAS_ONE_BLOCK ? 0 : DIGEST_WORDS, round + block);
                        keep_in_loop(salt[h], SALT_WORDS, round + block);
                        keep_in_loop(password[h], PASSWORD_WORDS, round + block);
                    }
                BODY(8 * LENGTHS * block + pattern)
            }
        }
        EACH_HASH UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) digest[h][i] = next[h][i];
    }

    EACH_HASH if (thread + h * threads < lanes.count)
        store_digest(digest[h], state + thread + h * threads, lanes);
}
