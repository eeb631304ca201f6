// A step decrypts a sector of a slot, and merges its stripes. `slot` is where that lies in the
// constants.
typedef struct {
    u32 sum[16], key[8], iv_key[8], slot, stripes;
} State;

#define HALVES (WORD_BYTES / 4)
#define PIECE_WORDS (DIGEST_WORDS * HALVES)

INLINE u32 ordered(u32 x) { return IS_BIG_ENDIAN ? swapped(x) : x; }

// Replaces each piece of the sum by the digest of its number and itself.
INLINE void diffuse(u32 *sum) {
    UNROLL for (u32 start = 0; start < STRIPE_WORDS; start += PIECE_WORDS) {
        u32 count = STRIPE_WORDS - start < PIECE_WORDS ? STRIPE_WORDS - start : PIECE_WORDS;
        u32 halves[16 * HALVES];
        word block[16], digest[DIGEST_WORDS];
        halves[0] = ordered(start / PIECE_WORDS << 24);
        UNROLL for (u32 i = 1; i < 16 * HALVES; i++) halves[i] =
            ordered(i <= count ? sum[(start + i - 1) % STRIPE_WORDS] : (i == count + 1) * 0x80);
        UNROLL for (u32 i = 0; i < 16; i++) block[i] =
            (u64)halves[HALVES * i] << 32 * (HALVES - 1) | halves[HALVES * i + HALVES - 1];
        block[14 + IS_BIG_ENDIAN] = 32 * (count + 1);
        reset(digest);
        compress(digest, block);
        UNROLL for (u32 i = 0; i < PIECE_WORDS; i++) {
            if (i < count)
                sum[(start + i) % STRIPE_WORDS] =
                    ordered((u64)digest[i / HALVES] >> 32 * (HALVES - 1 - i % HALVES));
        }
    }
}

KERNEL advance(GLOBAL u32 *states, GLOBAL const u32 *constants, u32 lanes, u32 first, u32 end) {
    DECLARE_SHARED(shared);
    Tables tables = shared_tables(shared);
    if (thread_index() >= lanes)
        return;
    GLOBAL State *own = (GLOBAL State *)states + thread_index();
    u32 sum[STRIPE_WORDS], keys[ROUND_KEY_WORDS(8)], iv_keys[ROUND_KEY_WORDS(8)], iv[4], block[4];
    load_words(sum, own->sum, STRIPE_WORDS);
    load_words(keys, own->key, KEY_WORDS);
    expand_key(tables, keys, KEY_WORDS);
    invert_keys(keys, KEY_WORDS);
    u32 each = 128 / STRIPE_WORDS, stripes = own->stripes;
    GLOBAL const u32 *sealed = constants + own->slot + 128 * first;
    ROLLED for (u32 stripe = first * each; stripe < min(end * each, stripes); stripe++) {
        if (stripe % each == 0) {
            iv[0] = stripe / each, iv[1] = iv[2] = iv[3] = 0;
#if IV_KEY_WORDS
            load_words(iv_keys, own->iv_key, IV_KEY_WORDS);
            expand_key(tables, iv_keys, IV_KEY_WORDS);
            encrypt_block(tables, iv_keys, IV_KEY_WORDS, iv);
#endif
        }
        // The sum turns by a block each time, so that one body serves all.
        ROLLED for (u32 done = 0; done < STRIPE_WORDS; done += 4, sealed += 4) {
            UNROLL for (u32 i = 0; i < 4; i++) block[i] = sealed[i] ^ (IS_XTS ? iv[i] : 0);
            decrypt_block(tables, keys, KEY_WORDS, block);
            UNROLL for (u32 i = 0; i < 4; i++) block[i] ^= iv[i] ^ sum[i];
            UNROLL for (u32 i = 0; i < STRIPE_WORDS; i++) sum[i] =
                i + 4 < STRIPE_WORDS ? sum[(i + 4) % STRIPE_WORDS] : block[i % 4];
            u32 carry = (iv[3] >> 31) * 0x87;
            UNROLL for (u32 i = 0; i < 4; i++) {
                u32 next = IS_XTS ? iv[i] << 1 ^ carry : sealed[i];
                carry = iv[i] >> 31, iv[i] = next;
            }
        }
        if (stripe + 1 < stripes)
            diffuse(sum);
    }
    UNROLL for (u32 i = 0; i < STRIPE_WORDS; i++) own->sum[i] = sum[i];
}
