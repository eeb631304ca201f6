// Blowfish, with a thread for each key, its subkeys in registers and its S-boxes in shared memory.

CONSTANT u32 pi[18 + 4 * 256] = {PI_WORDS};

typedef struct {
    u32 subkeys[18], boxes[4], left, right;
} Cipher;

INLINE u32 entry_for(const Cipher *cipher, u32 x, u32 box) {
    return scaled_byte(x, 3 - box, ENTRY_STRIDE, cipher->boxes[box]);
}

#define LOOK_UP(type, x)                                                                           \
    UNROLL for (u32 box = 0; box < 4; box++) entries[box] = ENTRY(type, entry_for(cipher, x, box))

INLINE u32 mixed_entries(const u32 *entries) {
    return ((entries[0] + entries[1]) ^ entries[2]) + entries[3];
}

INLINE void encrypt(Cipher *cipher, SHARED Cell *shared) {
    u32 left = cipher->left ^ cipher->subkeys[0], right = cipher->right;
    UNROLL for (u32 round = 1; round <= 16; round++) {
        u32 entries[4], before = left;
        LOOK_UP(u32, left);
        left = right ^ cipher->subkeys[round] ^ mixed_entries(entries);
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

INLINE void expand_subkeys(Cipher *cipher, SHARED Cell *shared, const u32 *salt) {
    cipher->left = cipher->right = 0;
    UNROLL for (u32 i = 0; i < 18; i += 2) {
        next_block(cipher, shared, salt + i % 4);
        cipher->subkeys[i] = cipher->left, cipher->subkeys[i + 1] = cipher->right;
    }
}

// The key schedule, once the key is in the subkeys. `salt` has four words.
INLINE void expand(Cipher *cipher, SHARED Cell *shared, u32 place, const u32 *salt) {
    expand_subkeys(cipher, shared, salt);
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

// The same without a salt. A block's left half is known a round before its right one, so the next
// block's first lookups need not wait, unless one is of the entry that the right half replaces.
INLINE void expand_unsalted(Cipher *cipher, SHARED Cell *shared) {
    const u32 no_salt[4] = {0};
    expand_subkeys(cipher, shared, no_salt);
    u32 left = cipher->left ^ cipher->subkeys[0], right = cipher->right, entries[4];
    LOOK_UP(volatile u32, left);
    UNROLL for (u32 own = 0; own < 4; own++) {
        u32 at = cipher->boxes[own];
        ROLLED for (u32 pair = 0; pair < 128; pair++, at += 2 * ENTRY_STRIDE) {
            UNROLL for (u32 round = 1; round < 16; round++) {
                u32 before = left;
                left = right ^ cipher->subkeys[round] ^ mixed_entries(entries);
                right = before;
                LOOK_UP(volatile u32, left);
            }
            ENTRY(volatile u32, at) = left ^ cipher->subkeys[17];
            u32 last[4] = {entries[0], entries[1], entries[2], entries[3]};
            left ^= cipher->subkeys[17] ^ cipher->subkeys[0];
            LOOK_UP(volatile u32, left);
            right ^= cipher->subkeys[16] ^ mixed_entries(last);
            ENTRY(volatile u32, at + ENTRY_STRIDE) = right;
            entries[own] = entry_for(cipher, left, own) == at + ENTRY_STRIDE ? right : entries[own];
        }
    }
}
