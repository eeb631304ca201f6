// The small steps of an expression, on four bytes at once. `light.rs` has their twins.

#define ONES 0x01010101U
#define EACH_VALUE_WORD UNROLL for (u32 i = 0; i < VALUE_WORDS; i++)

INLINE u32 hex_digits(u32 x, u32 bit) {
    u32 values = x >> bit & 15 * ONES;
    return values + '0' * ONES + ((values + 6 * ONES) >> 4 & ONES) * 39;
}

INLINE u32 recase(u32 x, u32 first) {
    u32 low = x & 127 * ONES;
    return x ^
           ((low + (128 - first) * ONES) & ~(low + (102 - first) * ONES) & ~x & 128 * ONES) >> 2;
}

INLINE void old_mysql(u32 *state, u32 byte) {
    u32 next = state[0] ^ (((state[0] & 63) + state[2]) * byte + (state[0] << 8));
    u32 second = state[1] + (state[1] << 8 ^ next);
    if (byte != ' ' && byte != '\t')
        state[0] = next & 0x7fffffff, state[1] = second & 0x7fffffff, state[2] += byte;
}

INLINE u64 joined(u32 high, u32 low) { return (u64)high << 32 | low; }

// SHA-512's compression, over halves of its words.
#define IN_HALVES(take, compress)                                                                  \
    INLINE void take(u32 *state, const u32 *block) {                                               \
        u64 wide[8], message[16];                                                                  \
        UNROLL for (u32 i = 0; i < 8; i++) wide[i] = joined(state[2 * i], state[2 * i + 1]);       \
        UNROLL for (u32 i = 0; i < 16; i++) message[i] = joined(block[2 * i], block[2 * i + 1]);   \
        compress(wide, message);                                                                   \
        UNROLL for (u32 i = 0; i < 16; i++) state[i] = wide[i / 2] >> (i % 2 ? 0 : 32);            \
    }

// SHA-3's. Zeros fold away in the first round, and unused words in the last.
#define SPONGE(take, round, block_words)                                                           \
    INLINE void take(u32 *state, const u32 *block) {                                               \
        u64 wide[25], first = 1, last = round##_k[23];                                             \
        UNROLL for (u32 i = 0; i < block_words; i++) state[i] ^= block[i];                         \
        UNROLL for (u32 i = 0; i < 25; i++) wide[i] = joined(state[2 * i + 1], state[2 * i]);      \
        round(wide, &first);                                                                       \
        UNROLL_BY(2) for (u32 i = 1; i < 23; i++) {                                                \
            u64 own = round##_k[i];                                                                \
            round(wide, &own);                                                                     \
        }                                                                                          \
        round(wide, &last);                                                                        \
        UNROLL for (u32 i = 0; i < 50; i++) state[i] = wide[i / 2] >> (i % 2 ? 32 : 0);            \
    }
