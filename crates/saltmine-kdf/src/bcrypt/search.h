// bcrypt, with a thread for each hash.

typedef struct {
    u32 key[18], guard, salt[4];
} Input;

// Runs the key schedules from `first` up to `end`, of `total`: the salted one, and then one with
// the key and one with the salt by turns. Between launches, each word of all hashes lies together.
KERNEL bcrypt_search(GLOBAL const Input *inputs, GLOBAL u32 *states, u32 count, u32 first, u32 end,
                     u32 total) {
    DECLARE_SHARED(shared);
    u32 place = hash_at(index_in_group() % 32), hash = group_index() * HASHES + place;
    if (place >= HASHES || hash >= count)
        return;
    Input input = inputs[hash];
    GLOBAL u32 *state = states + hash;
    Cipher cipher;
    load_cipher(&cipher, shared, place, first == 0, state, count);
    if (first == 0) {
        cipher.subkeys[0] ^= input.guard;
        UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^= input.key[i];
        expand(&cipher, shared, place, input.salt);
    }

    ROLLED for (u32 step = max(first, 1u); step < end; step++) {
        UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^=
            step % 2 ? input.key[i] : input.salt[i % 4];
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
