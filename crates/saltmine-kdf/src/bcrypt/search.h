// bcrypt, with a thread for each hash.

typedef struct {
    u32 key[18], guard, salt[4];
} Input;

// The key schedules from `first` up to `end`, for the hashes from `first_hash` on. They are the
// salted one, and then one with the key and one with the salt by turns.
typedef struct {
    u32 first_hash, first, end;
} Stint;

INLINE void take_in(u32 *subkeys, const Input *input, u32 step) {
    UNROLL for (u32 i = 0; i < 18; i++) subkeys[i] ^= step % 2 ? input->key[i] : input->salt[i % 4];
}

// Unsalted schedules on a state where it lies between launches. A lookup there is a dozen times as
// slow, but takes no shared memory.
INLINE void work_afar(Input input, GLOBAL u32 *state, u32 stride, Stint stint) {
    u32 subkeys[18];
    UNROLL for (u32 i = 0; i < 18; i++) subkeys[i] = state[i * stride];
    ROLLED for (u32 step = stint.first; step < stint.end; step++) {
        take_in(subkeys, &input, step);
        u32 block[2] = {0, 0};
        ROLLED for (u32 at = 0; at < 18 + 4 * 256; at += 2) {
            u32 left = block[0] ^ subkeys[0], right = block[1];
            UNROLL for (u32 round = 1; round <= 16; round++) {
                u32 entries[4], before = left;
                UNROLL for (u32 box = 0; box < 4; box++) entries[box] =
                    state[(18 + 256 * box + (left >> (24 - 8 * box) & 255)) * stride];
                left = right ^ subkeys[round] ^ mixed_entries(entries);
                right = before;
            }
            state[at * stride] = block[0] = right ^ subkeys[17];
            state[(at + 1) * stride] = block[1] = left;
            if (at < 18)
                UNROLL for (u32 i = 0; i < 18; i++) subkeys[i] =
                    i / 2 == at / 2 ? block[i % 2] : subkeys[i];
        }
    }
}

// The first NEAR_THREADS work in shared memory, and any others afar. A hash has `total` schedules.
// Between launches, each word of all hashes lies together.
KERNEL bcrypt_search(GLOBAL const Input *inputs, GLOBAL u32 *states, u32 count, u32 total,
                     Stint near, Stint far) {
    DECLARE_SHARED(shared);
    bool is_far = index_in_group() >= NEAR_THREADS;
    u32 place = is_far ? index_in_group() - NEAR_THREADS : hash_at(index_in_group() % 32);
    u32 hash = (is_far ? far.first_hash : near.first_hash) + group_index() * HASHES + place;
    u32 first = near.first, end = near.end;
    if (place >= HASHES || hash >= count)
        return;
    Input input = inputs[hash];
    GLOBAL u32 *state = states + hash;
    if (is_far) {
        work_afar(input, state, count, far);
        return;
    }
    Cipher cipher;
    load_cipher(&cipher, shared, place, first == 0, state, count);
    if (first == 0) {
        cipher.subkeys[0] ^= input.guard;
        UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^= input.key[i];
        expand(&cipher, shared, place, input.salt);
    }

    ROLLED for (u32 step = max(first, 1u); step < end; step++) {
        take_in(cipher.subkeys, &input, step);
        expand_unsalted(&cipher, shared);
    }

    if (end < total) {
        leave_seat(&cipher, shared, state, count);
        return;
    }
    // The result takes the place of the first two subkeys.
    cipher.left = FIRST_LEFT, cipher.right = FIRST_RIGHT;
    ROLLED for (u32 i = 0; i < 64; i++) encrypt(&cipher, shared);
    state[0] = cipher.left, state[count] = cipher.right;
}
