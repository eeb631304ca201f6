// Any 32 pairs of a salt and a guess, which a thread takes into bitslice form itself.

// BSDi folds a long password into its key: it encrypts the key under itself, without a salt, and
// XORs the next eight bytes into that. A key is kept as a password, so rotated by one bit.
#define LOW_SEVENS 0x7f7f7f7f7f7f7f7fUL

INLINE void load_key_as_block(Slices *slices) {
    UNROLL for (u32 i = 0; i < 64; i++) slices->block[digest_bits[i]] =
        slices->password[(i - 1) % 64];
    UNROLL for (u32 i = 0; i < 32; i++) slices->salt[i] = 0;
}

KERNEL des_search(GLOBAL const Batch *batch, Lanes lanes, u32 encryptions, GLOBAL Hits *hits) {
    u32 first = 32 * thread_index();
    if (first >= lanes.count)
        return;

    // Loops over the hashes index these arrays, so that the others can stay in registers.
    u32 keys[2][32], salts[32], low[32], high[32], longest = 0;
    ROLLED for (u32 i = 0; i < 32; i++) {
        Pair pair = pair_of(batch, lanes, min(first + i, lanes.count - 1));
        Bytes guess = guess_bytes(batch, pair);
        u64 packed = pack(guess, 0) & (IS_EXTENDED ? LOW_SEVENS : ~0UL);
        keys[0][i] = (u32)packed, keys[1][i] = (u32)(packed >> 32);
        salts[i] = IS_TRIPCODE ? tripcode_salt(packed) : salt_of(batch, pair)->detail;
        longest = max(longest, guess.length);
    }
    ROLLED for (u32 at = 8;; at += 8) {
        bool folds = IS_EXTENDED && at < longest;
        Slices slices;
        load_slices(slices.password, keys[0]);
        load_slices(slices.password + 32, keys[1]);
        load_slices(slices.salt, salts);
        load_first_block(&slices);
        if (folds)
            load_key_as_block(&slices);
        encrypt(&slices, folds ? 1 : encryptions);
        finish(&slices, low, high);
        if (!folds)
            break;
        ROLLED for (u32 i = 0; i < 32 && first + i < lanes.count; i++) {
            Bytes guess = guess_bytes(batch, pair_of(batch, lanes, first + i));
            u64 packed = rotl_u64((u64)high[i] << 32 | low[i], 63) ^ (pack(guess, at) & LOW_SEVENS);
            if (at < guess.length)
                keys[0][i] = (u32)packed, keys[1][i] = (u32)(packed >> 32);
        }
    }
    ROLLED for (u32 i = 0; i < 32 && first + i < lanes.count; i++) {
        Pair pair = pair_of(batch, lanes, first + i);
        if (is_wanted(batch, salt_of(batch, pair), low[i], high[i]))
            report(hits, pair.salt, pair.guess);
    }
}
