// scrypt's SMix, with four threads for each hash. Only some blocks are stored and the rest are
// computed again, so that more hashes fit. With a thread for each hash there would be no shuffles,
// but twice as many hashes are then needed to keep the device busy, which is a fifth slower.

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

// The number of the last stored block up to `block`, and how many blocks earlier that is.
INLINE u32 stored_at(u32 block, Steps steps) { return (u64)block * steps.kept / SHARES; }
INLINE u32 missing_at(u32 block, Steps steps) { return block * steps.kept % SHARES / steps.kept; }

// Surplus hashes of the last group have slots too, and mix whatever those hold.
KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_EXCHANGE(exchange);
    u32 column = thread_index() % 4, leader = index_in_group() - column;
    GLOBAL Cell *slot = SLOT(thread_index() / 4), *array = slot + wave.array_at + column;
    GLOBAL u32 *words = (GLOBAL u32 *)lane_in(slot, wave, steps.lane) + column;
    Cell block[PARTS];
#ifdef SHARED_BYTES
    // Registers for two blocks would leave room for too few warps.
    DECLARE_SHARED(shared);
#define LANE(i) shared[32 * (i) + index_in_group()]
#else
    Cell lane[PARTS];
#define LANE(i) lane[i]
#endif
    EACH_PART block[i] =
        CELL(words[16 * i], words[16 * i + 4], words[16 * i + 8], words[16 * i + 12]);

    // Hashes need different numbers of mixes for a step, so each counts its own: a warp that waited
    // for its slowest hash at every step would always pay for the longest.
    u32 step = steps.first, end = steps.first + steps.count, mixes_left = 0;
    bool is_running = true;
    while (true) {
        u32 random = shuffle(exchange, block[PARTS - 1].x, leader) & (steps.blocks - 1);
        if (mixes_left == 0 && is_running) {
            EACH_PART LANE(i) = block[i];
            is_running = step++ != end;
            if (steps.kind != FILL) {
                GLOBAL const Cell *stored = array + (u64)stored_at(random, steps) * 4 * PARTS;
                EACH_PART block[i] = stored[4 * i];
                mixes_left = missing_at(random, steps) + 1;
            } else if (is_running && missing_at(step - 1, steps) == 0) {
                GLOBAL Cell *stored = array + (u64)stored_at(step - 1, steps) * 4 * PARTS;
                EACH_PART stored[4 * i] = block[i];
            }
        }
        if (!any_in_warp(exchange, is_running))
            break;
        if (mixes_left > 0 && --mixes_left == 0)
            EACH_PART block[i] = block[i] ^ LANE(i);
        mix_block(block, exchange);
    }

    EACH_PART {
        words[16 * i] = LANE(i).x, words[16 * i + 4] = LANE(i).y;
        words[16 * i + 8] = LANE(i).z, words[16 * i + 12] = LANE(i).w;
    }
}
