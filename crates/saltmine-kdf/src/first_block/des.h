#define KEY_TABLE(piece) (128 * (piece))
#define BOX_TABLE(box) (1024 + 64 * (box))

// A half of the key, turned left by up to 27 bits.
INLINE u32 turned(u32 bits, u32 count) {
    return count ? (bits << count | bits >> (28 - count)) & ~15u : bits;
}

// The key bits of four boxes, from one half.
INLINE u32 key_bits(Tables tables, u32 first_piece, u32 bits) {
    u32 sum = 0;
    UNROLL for (u32 i = 0; i < 4; i++) sum |=
        look_up(tables, KEY_TABLE(first_piece + i), bits >> (25 - 7 * i) & 127, 0);
    return sum;
}

// The 16 rounds, which leave the halves as the next DES takes them.
INLINE void des_rounds(Tables tables, const u32 *key, bool decrypts, u32 *halves) {
    u32 chosen[2], left = halves[0], right = halves[1];
    halves_of_key(chosen, key);
    UNROLL for (u32 step = 0; step < 16; step++) {
        u32 round = decrypts ? 15 - step : step, count = 0;
        UNROLL for (u32 i = 0; i < 16; i++) count += i <= round ? 1 + (LONG_SHIFTS >> i & 1) : 0;
        u32 early = key_bits(tables, 0, turned(chosen[0], count % 28));
        u32 late = key_bits(tables, 4, turned(chosen[1], count % 28));
        u32 odd = (rotl_u32(right, 29) ^ pick_from_two(late, early, 0x7531)) & 0x3f3f3f3f;
        u32 even = (rotl_u32(right, 1) ^ pick_from_two(late, early, 0x6420)) & 0x3f3f3f3f;
        UNROLL for (u32 i = 0; i < 4; i++) left ^=
            look_up(tables, BOX_TABLE(2 * i), odd, 3 - i) ^
            look_up(tables, BOX_TABLE(2 * i + 1), even, 3 - i);
        u32 other = left;
        left = right, right = other;
    }
    halves[0] = right, halves[1] = left;
}

// Single DES for a key of two words, and triple for four or six.
INLINE void decrypt_by_des(Tables tables, const u32 *key, u32 key_words, u32 *block) {
    u32 halves[2];
    halves_of_block(halves, block);
    if (key_words > 2) {
        des_rounds(tables, key + 4 % key_words, true, halves);
        des_rounds(tables, key + 2, false, halves);
    }
    des_rounds(tables, key, true, halves);
    block_of_halves(block, halves);
}
