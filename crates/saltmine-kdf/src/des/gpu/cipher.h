// Bitslice DES, and the test of its digests. A thread computes 32 hashes.

CONSTANT u8 password_schedule[16 * 48] = {PASSWORD_SCHEDULE};
CONSTANT u8 digest_bits[64] = {DIGEST_BITS};

// A bit of the password that ASIDE_BITS names is the same in all slices. It has a sign, with which
// the multiplier does its XOR.
typedef struct {
    u32 password[64], sign[64], salt[32], block[64];
} Slices;

INLINE u32 every(u64 bits, u32 bit) { return -((u32)(bits >> bit) & 1); }

// Eight bytes from `at` on.
INLINE u64 pack(Bytes guess, u32 at) {
    u64 packed = 0;
    UNROLL for (u32 i = 0; i < 8; i++) packed |=
        at + i < guess.length ? (u64)byte_at(guess, at + i) << 8 * i : 0;
    return packed;
}

// Takes 32 words from memory to registers, and transposes them.
INLINE void load_slices(u32 *bits, const u32 *values) {
    UNROLL for (u32 i = 0; i < 32; i++) bits[i] = values[i];
    transpose(bits);
}

INLINE u32 tripcode_digit(u32 byte) {
    return byte < '.' || byte > 'z' ? 0 : byte - (byte >= 'a' ? 59 : byte >= 'A' ? 53 : 46);
}

// `tripcode/mod.rs` has the same function.
INLINE u32 tripcode_salt(u32 packed) {
    u32 first = packed & 255, second = packed >> 8 & 255, third = packed >> 16 & 255;
    if (!first || !second)
        return first ? tripcode_digit('H') : 0;
    return tripcode_digit(second) | tripcode_digit(third ? third : 'H') << 6;
}

INLINE void one_round(Slices *slices, u32 round, u32 left) {
    u32 inputs[48];
    expand(inputs, slices->block + 32 - left, slices->salt);
    UNROLL for (u32 i = 0; i < 48; i++) {
        u32 bit = password_schedule[48 * round + i], key = slices->password[bit];
        inputs[i] =
            ASIDE_BITS >> bit & 1 ? flip_aside(inputs[i], slices->sign[bit], key) : inputs[i] ^ key;
    }
    substitute(slices->block + left, inputs);
}

INLINE void load_first_block(Slices *slices) {
    UNROLL for (u32 i = 0; i < 64; i++) slices->block[i] = every(FIRST_BLOCK, i);
}

// Does all rounds but the last. The block's first half is then the digest's second.
INLINE void encrypt(Slices *slices, u32 encryptions) {
    u32 *block = slices->block;
    ROLLED for (u32 left = ENCRYPTIONS;; left--) {
        EACH_ROUND_PAIR for (u32 round = 0; round < 16; round += 2) {
            if (KEEPS_IN_STEP)
                keep_in_step();
            one_round(slices, round, 0);
            if (round == 14 && left == 1)
                return;
            one_round(slices, round + 1, 32);
        }
        UNROLL for (u32 i = 0; i < 32; i++) {
            u32 first = block[i];
            block[i] = block[32 + i];
            block[32 + i] = first;
        }
    }
}

// Does the last round, and gives the halves of each slice's key. They go to memory, since a loop
// over the slices must index them.
INLINE void finish(Slices *slices, u32 *low, u32 *high) {
    one_round(slices, 15, 32);
    UNROLL for (u32 part = 0; part < 2; part++) {
        u32 digest[32];
        UNROLL for (u32 i = 0; i < 32; i++) digest[i] =
            slices->block[digest_bits[32 * part + i] ^ 32];
        transpose(digest);
        UNROLL for (u32 i = 0; i < 32; i++)(part ? high : low)[i] = digest[i];
    }
}

// `pattern.rs` describes the automaton.
INLINE bool is_wanted(GLOBAL const Batch *batch, GLOBAL const Salt *salt, u32 low, u32 high) {
    if (!IS_TRIPCODE || !salt->automaton)
        return has_key(batch, salt, ((u64)high << 32 | low) & KEY_MASK);
    GLOBAL const u32 *next = (GLOBAL const u32 *)at_offset(batch, salt->automaton);
    u64 digits = ((u64)pick_bytes(low, 0x0123) << 32 | pick_bytes(high, 0x0123)) << 6;
    u32 state = 2;
    ROLLED for (; state > 1; digits <<= 6) state = next[64 * (state - 2) + (u32)(digits >> 58)];
    return state;
}
