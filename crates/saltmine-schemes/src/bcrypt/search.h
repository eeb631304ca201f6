// bcrypt, with a thread for each hash, its subkeys in registers and its S-boxes in shared memory.

typedef struct {
    u32 key[18], guard, salt[4];
} Input;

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

// The next block of a key schedule, which takes in one half of the salt.
INLINE void next_block(Cipher *cipher, SHARED Cell *shared, const u32 *half_salt) {
    cipher->left ^= half_salt[0];
    cipher->right ^= half_salt[1];
    encrypt(cipher, shared);
}

#define EACH_ENTRY                                                                                 \
    UNROLL for (u32 box = 0; box < 4; box++) UNROLL_BY(8) for (u32 i = 0; i < 256; i++)
#define THIS_ENTRY ENTRY(u32, cipher.boxes[box] + i * ENTRY_STRIDE)

// Runs the key schedules from `first` up to `end`, of `total`: the salted one, and then one with
// the key and one with the salt by turns. Between launches, each word of all hashes lies together.
KERNEL bcrypt_search(GLOBAL const Input *inputs, GLOBAL u32 *states, u32 count, u32 first, u32 end,
                     u32 total) {
    DECLARE_SHARED(shared);
    u32 seat = hash_at(index_in_group() % 32), hash = group_index() * HASHES + seat;
    if (seat >= HASHES || hash >= count)
        return;
    Input input = inputs[hash];
    GLOBAL u32 *state = states + hash;
    Cipher cipher;
    UNROLL for (u32 box = 0; box < 4; box++) cipher.boxes[box] = box_at(box, seat);
    UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] = first == 0 ? pi[i] : state[i * count];
    if (first == 0) {
        cipher.subkeys[0] ^= input.guard;
        EACH_ENTRY THIS_ENTRY = pi[18 + 256 * box + i];
    } else {
        EACH_ENTRY THIS_ENTRY = state[(18 + 256 * box + i) * count];
    }

    ROLLED for (u32 step = first; step < end; step++) {
        u32 salt[4];
        UNROLL for (u32 i = 0; i < 4; i++) salt[i] = step == 0 ? input.salt[i] : 0;
        UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^=
            step == 0 || step % 2 ? input.key[i] : input.salt[i % 4];
        cipher.left = cipher.right = 0;
        UNROLL for (u32 i = 0; i < 18; i += 2) {
            next_block(&cipher, shared, salt + i % 4);
            cipher.subkeys[i] = cipher.left, cipher.subkeys[i + 1] = cipher.right;
        }
        ROLLED for (u32 box = 0; box < 4; box++) {
            u32 start = box_at(box, seat);
            ROLLED for (u32 at = start; at < start + 256 * ENTRY_STRIDE; at += 4 * ENTRY_STRIDE) {
                UNROLL for (u32 i = 0; i < 4; i += 2) {
                    next_block(&cipher, shared, salt + 2 - i);
                    ENTRY(u32, at + i * ENTRY_STRIDE) = cipher.left;
                    ENTRY(u32, at + (i + 1) * ENTRY_STRIDE) = cipher.right;
                }
            }
        }
    }

    if (end < total) {
        UNROLL for (u32 i = 0; i < 18; i++) state[i * count] = cipher.subkeys[i];
        EACH_ENTRY state[(18 + 256 * box + i) * count] = THIS_ENTRY;
        return;
    }
    // The result takes the place of the first two subkeys.
    cipher.left = FIRST_LEFT, cipher.right = FIRST_RIGHT;
    ROLLED for (u32 i = 0; i < 64; i++) encrypt(&cipher, shared);
    state[0] = cipher.left, state[count] = cipher.right;
}
