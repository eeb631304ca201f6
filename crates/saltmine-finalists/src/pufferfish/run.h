// Pufferfish, with a thread for each hash. A step of the launch is one HMAC of the chain, or
// STEP_WORDS of an expansion.

typedef struct {
    u64 link[8], key[8], subkeys[18], block[2], text[2][2];
} State;

typedef struct __attribute__((aligned(16))) {
    u64 left, right;
} Block;

// The boxes are `near` if they lie in shared memory, and otherwise `far`.
typedef struct {
    SHARED Block *near;
    GLOBAL Block *far;
    u32 index_bits;
    u64 subkeys[18];
} Cipher;

INLINE u64 swap_bytes(u64 x) {
    return (u64)pick_bytes((u32)x, 0x0123) << 32 | pick_bytes(x >> 32, 0x0123);
}

INLINE void chain(GLOBAL State *state, GLOBAL Block *boxes, Launch launch) {
    u64 link[8], text[8], hash[8], block[16];
    UNROLL for (u32 i = 0; i < 8; i++) link[i] = state->link[i];
    ROLLED for (u32 step = launch.first; step < launch.end; step++) {
        UNROLL for (u32 i = 0; i < 8; i++) text[i] = i == 0 || step == 0 ? link[i] : 0;
        // The inner hash's key and text, and then the outer one's.
        ROLLED for (u32 part = 0; part < 4; part++) {
            u64 pad = part ? 0x5c5c5c5c5c5c5c5c : 0x3636363636363636;
            UNROLL for (u32 i = 0; i < 8; i++) block[i] = part % 2 ? text[i] : link[i] ^ pad;
            UNROLL for (u32 i = 8; i < 16; i++) block[i] = part % 2 ? (i == 8    ? (u64)1 << 63
                                                                       : i == 15 ? 8 * 192
                                                                                 : 0)
                                                                    : pad;
            if (part % 2 == 0)
                reset(hash);
            compress(hash, block);
            UNROLL for (u32 i = 0; i < 8; i++) text[i] = part % 2 ? hash[i] : text[i];
        }
        UNROLL for (u32 i = 0; i < 8; i++) link[i] = text[i];
        UNROLL for (u32 i = 0; i < 4; i++) {
            Block words = {i == 0 ? swap_bytes(link[0]) : 0, 0};
            boxes[4 * step + i] = words;
        }
    }
    UNROLL for (u32 i = 0; i < 8; i++) state->link[i] = link[i];
}

INLINE Block encrypt(const Cipher *cipher, bool is_seated, u64 left, u64 right) {
    u32 bits = cipher->index_bits;
    left ^= cipher->subkeys[0];
    UNROLL_ON_CARDS for (u32 round = 1; round <= 16; round++) {
        u64 entries[4], before = left;
        UNROLL for (u32 box = 0; box < 4; box++) {
            u32 top = (u32)(box < 2 ? left >> 32 : left) << box % 2 * 16;
            u32 index = box << bits | top >> (32 - bits);
            entries[box] = is_seated ? ((SHARED u64 *)cipher->near)[index]
                                     : ((GLOBAL u64 *)cipher->far)[index];
        }
        left =
            right ^ cipher->subkeys[round] ^ ((entries[0] ^ entries[1]) + entries[2]) ^ entries[3];
        right = before;
    }
    Block block = {right ^ cipher->subkeys[17], left};
    return block;
}

// The next block of an expansion. The first of those also takes in the key.
INLINE Block next_block(const Cipher *cipher, bool is_seated, Block block, GLOBAL const u64 *key,
                        bool is_first, u32 i) {
    if (is_first)
        block.left ^= key[2 * i % 8], block.right ^= key[2 * i % 8 + 1];
    return encrypt(cipher, is_seated, block.left, block.right);
}

INLINE void expand(Cipher *cipher, bool is_seated, GLOBAL State *state, Launch launch) {
    u32 steps = (4u << cipher->index_bits) / STEP_WORDS;
    Block block = {state->block[0], state->block[1]};
    ROLLED for (u64 step = launch.first; step < launch.end; step++) {
        u32 first = ((u32)step & (steps - 1)) * STEP_WORDS / 2;
        if (first == 0) {
            UNROLL for (u32 i = 0; i < 18; i++) cipher->subkeys[i] ^= state->key[i % 8];
            block.left = block.right = 0;
            ROLLED for (u32 i = 0; i < 9; i++) {
                block = next_block(cipher, is_seated, block, state->key, step < steps, i);
                // Indexing them would take the subkeys out of registers.
                UNROLL for (u32 k = 0; k < 9; k++) if (k == i)
                    cipher->subkeys[2 * k] = block.left,
                                        cipher->subkeys[2 * k + 1] = block.right;
            }
        }
        ROLLED for (u32 i = first; i < first + STEP_WORDS / 2; i++) {
            block = next_block(cipher, is_seated, block, state->key, step < steps, i);
            if (is_seated)
                cipher->near[i] = block;
            else
                cipher->far[i] = block;
        }
    }
    state->block[0] = block.left, state->block[1] = block.right;

    bool is_done = launch.end == steps * (1 + ((u64)2 << launch.task[0]));
    ROLLED for (u32 i = 0; i < 2 * is_done; i++) {
        Block text = {state->text[i][0], state->text[i][1]};
        ROLLED for (u32 k = 0; k < ENCRYPTIONS; k++) text =
            encrypt(cipher, is_seated, text.left, text.right);
        state->text[i][0] = text.left, state->text[i][1] = text.right;
    }
}

KERNEL run(ARENA_PARAMETERS, GLOBAL State *states, Launch launch) {
    DECLARE_SHARED(shared);
    // Few hashes go to different warps.
    u32 place = index_in_group() % 32 * WARPS + index_in_group() / 32,
        blocks = 64 << launch.task[1];
    if (place >= launch.hashes)
        return;
    GLOBAL State *state = states + group_index() * launch.hashes + place;
    GLOBAL Block *boxes = (GLOBAL Block *)SLOT(group_index()) + place * blocks;
    if (launch.task[2] == CHAIN) {
        chain(state, boxes, launch);
        return;
    }

    Cipher cipher = {(SHARED Block *)shared + place * blocks, boxes, launch.task[1] + 5};
    UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] = state->subkeys[i];
    if (launch.hashes * blocks <= SHARED_BYTES / sizeof(Block)) {
        UNROLL_BY(16) for (u32 i = 0; i < blocks; i++) cipher.near[i] = boxes[i];
        expand(&cipher, true, state, launch);
        UNROLL_BY(16) for (u32 i = 0; i < blocks; i++) boxes[i] = cipher.near[i];
    } else {
        expand(&cipher, false, state, launch);
    }
    UNROLL for (u32 i = 0; i < 18; i++) state->subkeys[i] = cipher.subkeys[i];
}
