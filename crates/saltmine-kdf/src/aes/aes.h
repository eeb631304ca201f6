// AES by one table for each direction. A word is a column, with its first byte lowest. `key_words`
// must be a constant: 4, 6 or 8.
#define ENCRYPTING 0
#define DECRYPTING 256
#define ROUND_KEY_WORDS(key_words) (4 * (key_words) + 28)

INLINE u32 swapped(u32 x) { return pick_bytes(x, 0x0123); }

// The S-box of a byte of each. It is the middle bytes of an entry.
INLINE u32 substituted(Tables tables, u32 a, u32 b, u32 c, u32 d) {
    u32 low =
        pick_from_two(look_up(tables, ENCRYPTING, a, 0), look_up(tables, ENCRYPTING, b, 1), 0x51);
    u32 high =
        pick_from_two(look_up(tables, ENCRYPTING, c, 2), look_up(tables, ENCRYPTING, d, 3), 0x51);
    return pick_from_two(low, high, 0x5410);
}

// `keys` begins with the key.
INLINE void expand_key(Tables tables, u32 *keys, u32 key_words) {
    UNROLL for (u32 i = 4; i < 60; i++) {
        if (i < key_words || i >= ROUND_KEY_WORDS(key_words))
            continue;
        u32 last = keys[i - 1], round = i / key_words;
        if (i % key_words == 0 || (key_words == 8 && i % 8 == 4))
            last = substituted(tables, last, last, last, last);
        if (i % key_words == 0)
            last = rotl_u32(last, 24) ^ (round < 9 ? 1u << (round - 1) : 0x1b * (round - 8));
        keys[i] = keys[i - key_words] ^ last;
    }
}

// All rounds but the last. Each row comes from the column that is so many times `shift` further on.
INLINE void mix_rounds(Tables tables, u32 table, const u32 *keys, u32 key_words, u32 *block) {
    u32 shift = table == ENCRYPTING ? 1 : 3, rounds = key_words + 6;
    UNROLL for (u32 i = 0; i < 4; i++) block[i] ^= keys[table == ENCRYPTING ? i : 4 * rounds + i];
    UNROLL for (u32 round = 1; round < 14; round++) {
        if (round >= rounds)
            continue;
        u32 next[4];
        UNROLL for (u32 i = 0; i < 4; i++) {
            next[i] = keys[4 * (table == ENCRYPTING ? round : rounds - round) + i] ^
                      look_up(tables, table, block[i], 0);
            UNROLL for (u32 row = 1; row < 4; row++) next[i] ^=
                rotl_u32(look_up(tables, table, block[(i + row * shift) % 4], row), 8 * row);
        }
        UNROLL for (u32 i = 0; i < 4; i++) block[i] = next[i];
    }
}

INLINE void encrypt_block(Tables tables, const u32 *keys, u32 key_words, u32 *block) {
    mix_rounds(tables, ENCRYPTING, keys, key_words, block);
    u32 next[4];
    UNROLL for (u32 i = 0; i < 4; i++) next[i] =
        substituted(tables, block[i], block[(i + 1) % 4], block[(i + 2) % 4], block[(i + 3) % 4]);
    UNROLL for (u32 i = 0; i < 4; i++) block[i] =
        next[i] ^ keys[ROUND_KEY_WORDS(key_words) - 4 + i];
}

INLINE u32 doubled(u32 x) { return (x & 0x7f7f7f7f) << 1 ^ (x >> 7 & 0x01010101) * 0x1b; }

INLINE u32 unmixed(u32 x) {
    x ^= doubled(doubled(x ^ rotl_u32(x, 16)));
    u32 pairs = x ^ rotl_u32(x, 24);
    return doubled(pairs) ^ rotl_u32(x, 24) ^ rotl_u32(pairs, 16);
}

// Readies expanded keys for decrypting. That is linear, so most words follow from two before them.
INLINE void invert_keys(u32 *keys, u32 key_words) {
    UNROLL for (u32 i = 4; i < 56; i++) {
        bool is_sum = i >= key_words + 4 && i % key_words != 0 && !(key_words == 8 && i % 8 == 4);
        if (i < ROUND_KEY_WORDS(key_words) - 4)
            keys[i] = is_sum ? keys[i - 1] ^ keys[is_sum ? i - key_words : 0] : unmixed(keys[i]);
    }
}

// The four bytes of an entry add up to the inverse S-box.
INLINE u32 restored(Tables tables, u32 a, u32 b, u32 c, u32 d) {
    a = look_up(tables, DECRYPTING, a, 0), b = look_up(tables, DECRYPTING, b, 1);
    c = look_up(tables, DECRYPTING, c, 2), d = look_up(tables, DECRYPTING, d, 3);
    u32 low = pick_from_two(a, b, 0x5140) ^ pick_from_two(a, b, 0x7362);
    u32 high = pick_from_two(c, d, 0x5140) ^ pick_from_two(c, d, 0x7362);
    return pick_from_two(low, high, 0x5410) ^ pick_from_two(low, high, 0x7632);
}

INLINE void decrypt_block(Tables tables, const u32 *keys, u32 key_words, u32 *block) {
    mix_rounds(tables, DECRYPTING, keys, key_words, block);
    u32 next[4];
    UNROLL for (u32 i = 0; i < 4; i++) next[i] =
        restored(tables, block[i], block[(i + 3) % 4], block[(i + 2) % 4], block[(i + 1) % 4]);
    UNROLL for (u32 i = 0; i < 4; i++) block[i] = next[i] ^ keys[i];
}

// Its words, as a kernel's host sends them.
INLINE void load_words(u32 *words, GLOBAL const u32 *from, u32 count) {
    UNROLL for (u32 i = 0; i < count; i++) words[i] = from[i];
}
