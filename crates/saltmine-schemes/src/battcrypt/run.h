// An upgrade of battcrypt, with a thread for each hash. A step of the launch encrypts one block.

#define BLOCK_CELLS 128

typedef struct {
    Cell working[BLOCK_CELLS];
    u32 key[16];
} State;

INLINE Cell chained(Cipher *cipher, SHARED Cell *shared, Cell x) {
    u32 words[4] = {x.x, x.y, x.z, x.w};
    UNROLL for (u32 i = 0; i < 4; i += 2) {
        next_block(cipher, shared, words + i);
        words[i] = cipher->left, words[i + 1] = cipher->right;
    }
    return CELL(words[0], words[1], words[2], words[3]);
}

KERNEL run(ARENA_PARAMETERS, GLOBAL State *states, Launch launch) {
    DECLARE_SHARED(shared);
    u32 seat = hash_at(index_in_group() % 32);
    if (seat >= HASHES)
        return;
    GLOBAL State *state = states + group_index() * HASHES + seat;
    u64 count = (u64)4 << launch.task[2];
    GLOBAL u32 *saved = (GLOBAL u32 *)SLOT(group_index()) + seat;
    GLOBAL Cell *memory = SLOT(group_index()) + CIPHER_CELLS * HASHES + seat * count * BLOCK_CELLS;

    Cipher cipher;
    take_seat(&cipher, shared, seat, launch.first == 0, saved + 2 * HASHES, HASHES);
    cipher.left = saved[0], cipher.right = saved[HASHES];
    if (launch.first == 0) {
        u32 no_salt[4] = {0};
        UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^= state->key[i % KEY_WORDS];
        expand(&cipher, shared, seat, no_salt);
        cipher.left = cipher.right = 0;
    }

    ROLLED for (u64 step = launch.first; step < launch.end; step++) {
        // The fill ends with a block that is not kept.
        bool mixes = step > count, is_kept = step != count;
        GLOBAL Cell *own = memory + ((step - mixes) & (count - 1)) * BLOCK_CELLS;
        GLOBAL Cell *other =
            memory + (state->working[BLOCK_CELLS - 1].w & (count - 1)) * BLOCK_CELLS;
        Cell coming[3] = {state->working[0], own[0], other[0]};
        ROLLED for (u32 i = 0; i < BLOCK_CELLS; i++) {
            Cell working = coming[0], mask = coming[1] ^ coming[2];
            // These arrive while the present cell is encrypted.
            u32 next = min(i + 1, BLOCK_CELLS - 1u);
            coming[0] = state->working[next];
            if (mixes)
                coming[1] = own[next], coming[2] = other[next];
            Cell x = chained(&cipher, shared, mixes ? working ^ mask : working);
            if (is_kept)
                own[i] = x;
            state->working[i] = mixes ? working ^ x : x;
        }
    }
    saved[0] = cipher.left, saved[HASHES] = cipher.right;
    leave_seat(&cipher, shared, saved + 2 * HASHES, HASHES);
}
