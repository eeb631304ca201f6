// Oracle's hash of any 32 pairs. All messages end at the last block, so the shorter ones wait.

// So many blocks of each message are spelled only once.
#define KEPT_BLOCKS 6

INLINE u32 blocks_of(Bytes salt, Bytes guess) { return (salt.length + 2 * guess.length + 7) / 8; }

// The salt is spelled already, and each byte of the guess becomes a zero and a capital.
INLINE u64 block_of(Bytes salt, Bytes guess, u32 number) {
    u64 block = 0;
    UNROLL for (u32 i = 0; i < 8; i++) {
        u32 place = 8 * number + i, rest = place - salt.length, byte = 0;
        if (place < salt.length) {
            byte = salt.head[place];
        } else if (rest % 2 && rest / 2 < guess.length) {
            byte = byte_at(guess, rest / 2);
            byte -= byte - 'a' < 26 ? 32 : 0;
        }
        block |= (u64)byte << 8 * i;
    }
    return block;
}

KERNEL oracle_search(GLOBAL const Batch *batch, Lanes lanes, GLOBAL Hits *hits) {
    u32 first = 32 * thread_index();
    if (first >= lanes.count)
        return;

    // Blocks are counted back from the last. `begun` has a bit for each message that has the block.
    u32 kept[KEPT_BLOCKS + 1][2][32], begun[KEPT_BLOCKS + 1], longest = 0;
    UNROLL for (u32 back = 0; back < KEPT_BLOCKS; back++) begun[back] = 0;
    ROLLED for (u32 i = 0; i < 32; i++) {
        Pair pair = pair_of(batch, lanes, min(first + i, lanes.count - 1));
        Bytes salt = salt_bytes(batch, pair), guess = guess_bytes(batch, pair);
        u32 count = blocks_of(salt, guess);
        ROLLED for (u32 back = 0; back < count && back < KEPT_BLOCKS; back++) {
            u64 block = block_of(salt, guess, count - 1 - back);
            kept[back][0][i] = (u32)block, kept[back][1][i] = (u32)(block >> 32);
            begun[back] |= 1U << i;
        }
        longest = max(longest, count);
    }

    Slices slices;
    u32 last[64];
    UNROLL for (u32 i = 0; i < 64; i++) last[i] = every(FIRST_KEY, i);
    ROLLED for (u32 pass = 0; pass < 2; pass++) {
        UNROLL for (u32 i = 0; i < 64; i++) slices.password[i] = last[i], last[i] = 0;
        ROLLED for (u32 back = longest - 1; back < longest; back--) {
            u32 place = min(back, (u32)KEPT_BLOCKS);
            begun[KEPT_BLOCKS] = 0;
            ROLLED for (u32 i = 0; place == KEPT_BLOCKS && i < 32; i++) {
                Pair pair = pair_of(batch, lanes, min(first + i, lanes.count - 1));
                Bytes salt = salt_bytes(batch, pair), guess = guess_bytes(batch, pair);
                u32 count = blocks_of(salt, guess);
                u64 block = back < count ? block_of(salt, guess, count - 1 - back) : 0;
                kept[place][0][i] = (u32)block, kept[place][1][i] = (u32)(block >> 32);
                begun[place] |= (u32)(back < count) << i;
            }
            UNROLL for (u32 half_block = 0; half_block < 2; half_block++) {
                u32 bits[32];
                load_slices(bits, kept[place][half_block]);
                UNROLL for (u32 i = 0; i < 32; i++) slices.block[digest_bits[32 * half_block + i]] =
                    last[32 * half_block + i] ^ bits[i];
            }
            encrypt(&slices, 1);
            one_round(&slices, 15, 32);
            u32 mask = begun[place];
            UNROLL for (u32 i = 0; i < 64; i++) last[i] = slices.block[digest_bits[i] ^ 32] & mask;
        }
    }
    transpose(last);
    transpose(last + 32);
    UNROLL for (u32 i = 0; i < 64; i++) kept[0][i / 32][i % 32] = last[i];
    ROLLED for (u32 i = 0; i < 32 && first + i < lanes.count; i++) compare(
        batch, pair_of(batch, lanes, first + i), (u64)kept[0][1][i] << 32 | kept[0][0][i], hits);
}
