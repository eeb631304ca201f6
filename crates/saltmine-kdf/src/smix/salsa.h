// scrypt's SMix, with four threads for each hash. Only some blocks are stored and the rest are
// computed again, so that more hashes fit. With two threads for each hash, or one, there are fewer
// shuffles, but too few warps to hide each other's waits: both are a tenth slower.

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

// The part of a hash's lane that this thread keeps aside, while it computes a block again.
#ifdef SHARED_BYTES
// Registers for two blocks would leave room for too few warps.
typedef SHARED Cell *Aside;
#define ASIDE(i) aside[THREADS * (i)]
#else
typedef Cell *Aside;
#define ASIDE(i) aside[i]
#endif

INLINE Cell xor_three(Cell a, Cell b, Cell c) {
    lut3_u32(a.x, a.x, b.x, c.x, 0x96);
    lut3_u32(a.y, a.y, b.y, c.y, 0x96);
    lut3_u32(a.z, a.z, b.z, c.z, 0x96);
    lut3_u32(a.w, a.w, b.w, c.w, 0x96);
    return a;
}

// BlockMix, of the block and the lane if it `joins` them. It stores the block at `copy`, if any.
INLINE void mix_block(Cell *block, Aside aside, bool joins, GLOBAL Cell *copy,
                      SHARED u32 *exchange) {
    Cell lane = CELL(0, 0, 0, 0), odd[R];
    if (joins)
        lane = ASIDE(PARTS - 1);
    Cell x = block[PARTS - 1] ^ lane;
    UNROLL_BY(SALSAS_UNROLLED) for (u32 i = 0; i < PARTS; i++) {
        if (joins)
            lane = ASIDE(i);
        if (copy)
            copy[4 * i] = block[i];
        x = salsa8(xor_three(x, block[i], lane), exchange);
        if (i % 2)
            odd[i / 2] = x;
        else
            block[i / 2] = x;
    }
    UNROLL_BY(PARTS_UNROLLED) for (u32 i = 0; i < R; i++) block[R + i] = odd[i];
}

// The number of the last stored block up to `block`, and how many blocks earlier that is.
INLINE u32 stored_at(u32 block, Steps steps) { return (u64)block * steps.kept / SHARES; }
INLINE u32 missing_at(u32 block, Steps steps) { return block * steps.kept % SHARES / steps.kept; }

// Surplus hashes of the last warp have slots too, and mix whatever those hold.
KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_EXCHANGE(exchange);
    LEAVE_WARP_IF(thread_index() / 32 * 8 >= wave.count);
    u32 column = thread_index() % 4, leader = index_in_group() - column;
    GLOBAL Cell *slot = SLOT(thread_index() / 4), *array = slot + wave.array_at + column;
    GLOBAL u32 *words = (GLOBAL u32 *)lane_in(slot, wave, steps.lane) + column;
    GLOBAL u32 *progress = (GLOBAL u32 *)(slot + PROGRESS_AT) + column;
#ifdef SHARED_BYTES
    DECLARE_SHARED(shared);
    Aside aside = shared + index_in_group();
#else
    Cell aside[PARTS];
#endif
    Cell block[PARTS];
    EACH_PART block[i] =
        CELL(words[16 * i], words[16 * i + 4], words[16 * i + 8], words[16 * i + 12]);

    // Hashes need different numbers of mixes for a step, so each counts its own: a warp that waited
    // for its slowest hash at every step, or at every launch, would always pay for the longest.
    u32 step = steps.first == 0 ? 0 : *progress, mixes_left = 0;
    bool is_running = true, fills = steps.kind == FILL;
    for (u32 mix = 0;; mix++) {
        u32 random = shuffle(exchange, block[PARTS - 1].x, leader) & (steps.blocks - 1);
        GLOBAL Cell *stored = array + (u64)stored_at(fills ? step : random, steps) * 4 * PARTS;
        GLOBAL Cell *copy = 0;
        if (mixes_left == 0 && is_running) {
            is_running = mix < steps.mixes && step != steps.limit;
            if (!fills || !is_running)
                EACH_PART ASIDE(i) = block[i];
            if (!fills)
                EACH_PART block[(i + PARTS - 1) % PARTS] = stored[(i + PARTS - 1) % PARTS * 4];
            u32 missing = missing_at(fills ? step : random, steps);
            mixes_left = fills ? 0 : missing + 1;
            copy = fills && is_running && missing == 0 ? stored : 0;
            step += is_running;
        }
        if (!any_in_warp(exchange, is_running))
            break;
        mix_block(block, aside, mixes_left > 0 && --mixes_left == 0, copy, exchange);
    }
    *progress = step;
    EACH_PART {
        words[16 * i] = ASIDE(i).x, words[16 * i + 4] = ASIDE(i).y;
        words[16 * i + 8] = ASIDE(i).z, words[16 * i + 12] = ASIDE(i).w;
    }
}
