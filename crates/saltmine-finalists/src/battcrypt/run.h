// An upgrade of battcrypt, with a thread for each hash. A step of the launch encrypts one block.

#define BLOCK_CELLS 128
#define WORKING(i) cells[(i)*HASHES + place]
#define EACH_CELL UNROLL for (u32 k = 0; k < AT_ONCE; k++)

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
    u32 place = hash_at(index_in_group() % 32);
    if (place >= HASHES)
        return;
    GLOBAL State *state = states + group_index() * HASHES + place;
    u64 count = (u64)4 << launch.task[2];
    GLOBAL u32 *saved = (GLOBAL u32 *)SLOT(group_index()) + place;
    // The working blocks lie cell by cell. Then come the hashes' first blocks, their second ones,
    // and so on, which keeps a warp's accesses within few pages.
    GLOBAL Cell *cells = SLOT(group_index()) + CIPHER_CELLS * HASHES;
    GLOBAL Cell *memory = cells + (HASHES + place) * BLOCK_CELLS;

    Cipher cipher;
    load_cipher(&cipher, shared, place, launch.first == 0, saved + 2 * HASHES, HASHES);
    cipher.left = saved[0], cipher.right = saved[HASHES];
    if (launch.first == 0) {
        u32 no_salt[4] = {0};
        UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^= state->key[i % KEY_WORDS];
        expand(&cipher, shared, place, no_salt);
        cipher.left = cipher.right = 0;
        UNROLL_BY(8) for (u32 i = 0; i < BLOCK_CELLS; i++) WORKING(i) = state->working[i];
    }

    ROLLED for (u64 step = launch.first; step < launch.end; step++) {
        // The fill ends with a block that is not kept.
        bool mixes = step > count, is_kept = step != count;
        GLOBAL Cell *own = memory + ((step - mixes) & (count - 1)) * BLOCK_CELLS * HASHES;
        GLOBAL Cell *other =
            memory + (WORKING(BLOCK_CELLS - 1).w & (count - 1)) * BLOCK_CELLS * HASHES;
        Cell coming[AT_ONCE][3];
        EACH_CELL coming[k][0] = WORKING(k), coming[k][1] = own[k], coming[k][2] = other[k];
        ROLLED for (u32 i = 0; i < BLOCK_CELLS; i += AT_ONCE) {
            Cell old[AT_ONCE], x[AT_ONCE];
            u32 next = min(i + AT_ONCE, (u32)BLOCK_CELLS - AT_ONCE);
            EACH_CELL {
                old[k] = coming[k][0], x[k] = mixes ? old[k] ^ coming[k][1] ^ coming[k][2] : old[k];
                // These arrive while the present cells are encrypted.
                coming[k][0] = WORKING(next + k);
                if (mixes)
                    coming[k][1] = own[next + k], coming[k][2] = other[next + k];
            }
            EACH_CELL x[k] = chained(&cipher, shared, x[k]);
            EACH_CELL {
                if (is_kept)
                    own[i + k] = x[k];
                WORKING(i + k) = mixes ? old[k] ^ x[k] : x[k];
            }
        }
    }
    UNROLL_BY(8) for (u32 i = 0; i < BLOCK_CELLS; i++) state->working[i] = WORKING(i);
    saved[0] = cipher.left, saved[HASHES] = cipher.right;
    leave_seat(&cipher, shared, saved + 2 * HASHES, HASHES);
}
