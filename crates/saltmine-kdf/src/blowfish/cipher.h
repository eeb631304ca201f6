// Blowfish, with a thread for each key, its subkeys in registers and its S-boxes in shared memory.

CONSTANT u32 pi[18 + 4 * 256] = {PI_WORDS};

typedef struct {
    u32 subkeys[18], boxes[4], left, right;
} Cipher;

INLINE void encrypt(Cipher *cipher, SHARED Cell *shared) {
    u32 left = cipher->left ^ cipher->subkeys[0], right = cipher->right;
    UNROLL for (u32 round = 1; round <= 16; round++) {
        u32 entries[4], before = left;
        UNROLL for (u32 box = 0; box < 4; box++) entries[box] =
            ENTRY(u32, scaled_byte(left, 3 - box, ENTRY_STRIDE, cipher->boxes[box]));
        left = right ^ cipher->subkeys[round] ^
               (((entries[0] + entries[1]) ^ entries[2]) + entries[3]);
        right = before;
    }
    cipher->left = right ^ cipher->subkeys[17];
    cipher->right = left;
}

// The next block of a chain, which takes in two words.
INLINE void next_block(Cipher *cipher, SHARED Cell *shared, const u32 *words) {
    cipher->left ^= words[0];
    cipher->right ^= words[1];
    encrypt(cipher, shared);
}

#define EACH_ENTRY                                                                                 \
    UNROLL for (u32 box = 0; box < 4; box++) UNROLL_BY(8) for (u32 i = 0; i < 256; i++)
#define THIS_ENTRY ENTRY(u32, cipher->boxes[box] + i * ENTRY_STRIDE)

// Starts from π, or else from what `leave_seat` saved, with so many words from each to the next.
INLINE void load_cipher(Cipher *cipher, SHARED Cell *shared, u32 place, bool is_new,
                        GLOBAL const u32 *saved, u32 stride) {
    UNROLL for (u32 box = 0; box < 4; box++) cipher->boxes[box] = box_at(box, place);
    UNROLL for (u32 i = 0; i < 18; i++) cipher->subkeys[i] = is_new ? pi[i] : saved[i * stride];
    if (is_new) {
        EACH_ENTRY THIS_ENTRY = pi[18 + 256 * box + i];
    } else {
        EACH_ENTRY THIS_ENTRY = saved[(18 + 256 * box + i) * stride];
    }
}

INLINE void leave_seat(const Cipher *cipher, SHARED Cell *shared, GLOBAL u32 *saved, u32 stride) {
    UNROLL for (u32 i = 0; i < 18; i++) saved[i * stride] = cipher->subkeys[i];
    EACH_ENTRY saved[(18 + 256 * box + i) * stride] = THIS_ENTRY;
}

// The key schedule, once the key is in the subkeys. `salt` has four words.
INLINE void expand(Cipher *cipher, SHARED Cell *shared, u32 place, const u32 *salt) {
    cipher->left = cipher->right = 0;
    UNROLL for (u32 i = 0; i < 18; i += 2) {
        next_block(cipher, shared, salt + i % 4);
        cipher->subkeys[i] = cipher->left, cipher->subkeys[i + 1] = cipher->right;
    }
    ROLLED for (u32 box = 0; box < 4; box++) {
        u32 start = box_at(box, place);
        ROLLED for (u32 at = start; at < start + 256 * ENTRY_STRIDE; at += 4 * ENTRY_STRIDE) {
            UNROLL for (u32 i = 0; i < 4; i += 2) {
                next_block(cipher, shared, salt + 2 - i);
                ENTRY(u32, at + i * ENTRY_STRIDE) = cipher->left;
                ENTRY(u32, at + (i + 1) * ENTRY_STRIDE) = cipher->right;
            }
        }
    }
}
