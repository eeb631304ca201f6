// scrypt's SMix. Four threads share a hash, each with one quarter round of every round. Only one
// block in `stride` is stored and the rest are computed again, so that more hashes fit.

#define PARTS (2 * R)
#define EACH_PART UNROLL_BY(PARTS_UNROLLED) for (u32 i = 0; i < PARTS; i++)

// A cell here is this thread's word of each row.
INLINE Cell salsa8(Cell part, SHARED u32 *exchange) {
    u32 x[4] = {part.x, part.y, part.z, part.w}, thread = index_in_group();
    UNROLL_BY(ROUNDS_UNROLLED) for (u32 round = 0; round < 8; round++) {
        quarter_round(x);
        u32 b = x[1];
        x[1] = x[3];
        x[3] = b;
        UNROLL for (u32 row = 3; row > 0; row--) x[row] =
            shuffle(exchange, x[row], (thread & ~3) + (thread + row) % 4);
    }
    return CELL(part.x + x[0], part.y + x[1], part.z + x[2], part.w + x[3]);
}

INLINE void mix_block(Cell *block, SHARED u32 *exchange) {
    Cell x = block[PARTS - 1], odd[R];
    UNROLL_BY(PAIRS_UNROLLED) for (u32 i = 0; i < R; i++) {
        x = salsa8(x ^ block[2 * i], exchange);
        Cell second = block[2 * i + 1];
        block[i] = x;
        odd[i] = x = salsa8(x ^ second, exchange);
    }
    UNROLL_BY(PARTS_UNROLLED) for (u32 i = 0; i < R; i++) block[R + i] = odd[i];
}

// Surplus hashes of the last group have slots too, and mix whatever those hold.
KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_EXCHANGE(exchange);
    u32 column = thread_index() % 4, leader = index_in_group() - column;
    GLOBAL Cell *slot = SLOT(thread_index() / 4), *array = slot + wave.array_at + column;
    GLOBAL u32 *words = (GLOBAL u32 *)lane_in(slot, wave, steps.lane) + column;
    Cell lane[PARTS], block[PARTS];
    EACH_PART block[i] =
        CELL(words[16 * i], words[16 * i + 4], words[16 * i + 8], words[16 * i + 12]);

    // Hashes need different numbers of mixes for a step, so each counts its own: a warp that waited
    // for its slowest hash at every step would always pay for the longest.
    u32 step = steps.first, end = steps.first + steps.count, mixes_left = 0;
    bool is_running = true;
    while (true) {
        u32 random = shuffle(exchange, block[PARTS - 1].x, leader) & (steps.blocks - 1);
        if (mixes_left == 0 && is_running) {
            EACH_PART lane[i] = block[i];
            is_running = step++ != end;
            if (steps.kind != FILL) {
                GLOBAL const Cell *stored = array + (u64)(random / steps.stride) * 4 * PARTS;
                EACH_PART block[i] = stored[4 * i];
                mixes_left = random % steps.stride + 1;
            } else if (is_running && (step - 1) % steps.stride == 0) {
                GLOBAL Cell *stored = array + (u64)((step - 1) / steps.stride) * 4 * PARTS;
                EACH_PART stored[4 * i] = block[i];
            }
        }
        if (!any_in_warp(exchange, is_running))
            break;
        if (mixes_left > 0 && --mixes_left == 0)
            EACH_PART block[i] = block[i] ^ lane[i];
        mix_block(block, exchange);
    }

    EACH_PART {
        words[16 * i] = lane[i].x, words[16 * i + 4] = lane[i].y;
        words[16 * i + 8] = lane[i].z, words[16 * i + 12] = lane[i].w;
    }
}
