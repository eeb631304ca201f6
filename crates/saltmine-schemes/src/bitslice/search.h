// Bitslice DES. A thread sets up the keys of 32 hashes, computes them and compares them.

CONSTANT u8 password_schedule[16 * 48] = {PASSWORD_SCHEDULE};
CONSTANT u8 digest_bits[64] = {DIGEST_BITS};

INLINE void keyed_round(u32 *left, const u32 *right, const u32 *password, u32 round,
                        const u32 *salt) {
    u32 key[48];
    UNROLL for (u32 i = 0; i < 48; i++) key[i] = password[password_schedule[48 * round + i]];
    des_round(left, right, key, salt);
}

// Takes 32 words from memory to registers, and transposes them.
INLINE void slice(u32 *bits, const u32 *values) {
    UNROLL for (u32 i = 0; i < 32; i++) bits[i] = values[i];
    transpose(bits);
}

KERNEL des_search(GLOBAL const Batch *batch, Lanes lanes, GLOBAL Hits *hits) {
    u32 first = 32 * thread_index();
    if (first >= lanes.count)
        return;

    // Loops over the hashes index this array, so that the others can stay in registers.
    u32 values[3][32];
    ROLLED for (u32 i = 0; i < 32; i++) {
        Pair pair = pair_of(batch, lanes, min(first + i, lanes.count - 1));
        Bytes guess = guess_bytes(batch, pair);
        u64 packed = 0;
        UNROLL for (u32 j = 0; j < 8; j++) packed |=
            j < guess.length ? (u64)byte_at(guess, j) << 8 * j : 0;
        values[0][i] = (u32)packed;
        values[1][i] = (u32)(packed >> 32);
        values[2][i] = salt_of(batch, pair)->parameters[0];
    }
    u32 password[64], salt[32], block[64];
    slice(password, values[0]);
    slice(password + 32, values[1]);
    slice(salt, values[2]);

    UNROLL for (u32 i = 0; i < 64; i++) block[i] = FIRST_BLOCK >> i & 1 ? ~0U : 0;
    ROLLED for (u32 encryption = 0; encryption < ENCRYPTIONS; encryption++) {
        EACH_ROUND_PAIR for (u32 round = 0; round < 16; round += 2) {
            keyed_round(block, block + 32, password, round, salt);
            keyed_round(block + 32, block, password, round + 1, salt);
        }
        UNROLL for (u32 i = 0; i < 32; i++) {
            u32 left = block[i];
            block[i] = block[32 + i];
            block[32 + i] = left;
        }
    }

    UNROLL for (u32 part = 0; part < 2; part++) {
        u32 digest[32];
        UNROLL for (u32 i = 0; i < 32; i++) digest[i] = block[digest_bits[32 * part + i]];
        transpose(digest);
        UNROLL for (u32 i = 0; i < 32; i++) values[part][i] = digest[i];
    }
    ROLLED for (u32 i = 0; i < 32 && first + i < lanes.count; i++) {
        u64 key = (u64)values[1][i] << 32 | values[0][i];
        compare(batch, pair_of(batch, lanes, first + i), key, hits);
    }
}
