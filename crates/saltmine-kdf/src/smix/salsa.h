// scrypt's SMix, with a thread for each hash and its block in shared memory. Only some blocks are
// stored and the rest are computed again, so that enough hashes fit to keep the device busy.
// Threads that shared a hash would wait for their shuffles.

#define PARTS (2 * R)
#define EACH_CELL UNROLL for (u32 k = 0; k < 4; k++)
#define OWN(place, k) shared[(4 * (place) + (k)) * THREADS + index_in_group()]

// BlockMix leaves each part where it found one, so their places are shuffled anew by each mix.
INLINE u32 place_of(u32 part, u32 shuffling) {
    return part == PARTS - 1 ? part : part * shuffling % (PARTS - 1);
}

// What one mix takes in, and where it leaves a copy of the thread's own block first.
typedef struct {
    GLOBAL const Cell *other;
    GLOBAL Cell *copy;
    bool takes_other, makes_copy;
    u32 takes_own;
} Mix;

INLINE void take_in(u32 *x, const Cell *own, const Cell *other, u32 takes_own) {
    // As a product, the choice leaves the ALU free.
    EACH_CELL {
        x[4 * k] ^= own[k].x * takes_own ^ other[k].x;
        x[4 * k + 1] ^= own[k].y * takes_own ^ other[k].y;
        x[4 * k + 2] ^= own[k].z * takes_own ^ other[k].z;
        x[4 * k + 3] ^= own[k].w * takes_own ^ other[k].w;
    }
}

// Returns the first word of the last part.
INLINE u32 mix_block(Mix mix, SHARED Cell *shared, u32 shuffling) {
    u32 x[16] = {0};
    Cell own[4], other[4], first[4];
    EACH_CELL other[k] = first[k] = CELL(0, 0, 0, 0);
    if (mix.takes_other) {
        EACH_CELL other[k] = mix.other[4 * PARTS - 4 + k], first[k] = mix.other[k];
        UNROLL_BY(8) for (u32 line = 1; line < R - 1; line++) prefetch_line(mix.other + 8 * line);
    }
    EACH_CELL own[k] = OWN(PARTS - 1, k);
    take_in(x, own, other, mix.takes_own);
    EACH_CELL own[k] = OWN(0, k), other[k] = first[k];
    ROLLED for (u32 part = 0; part < PARTS; part++) {
        take_in(x, own, other, mix.takes_own);
        if (mix.makes_copy)
            EACH_CELL store_in_order(mix.copy + 4 * part + k, own[k]);
        u32 next = min(part + 1, PARTS - 1u);
        if (mix.takes_other)
            EACH_CELL other[k] = mix.other[4 * next + k];
        EACH_CELL own[k] = look_up_in_order(&OWN(place_of(next, shuffling), k));
        salsa(x, 8);
        EACH_CELL OWN(place_of(part, shuffling), k) = CELL(x[4 * k], x[4 * k + 1], x[4 * k + 2], x[4 * k + 3]);
    }
    return x[0];
}

// The number of the last stored block up to `block`, and which block that is.
INLINE u32 stored_at(u32 block, Steps steps) { return (u64)block * steps.kept / SHARES; }
INLINE u32 block_at(u32 stored, Steps steps) { return ((u64)stored * SHARES + steps.kept - 1) / steps.kept; }

// Surplus hashes of the last group have slots too, and mix whatever those hold.
KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_SHARED(shared);
    GLOBAL Cell *slot = SLOT(thread_index()), *array = slot + wave.array_at, *lane = lane_in(slot, wave, steps.lane);
    ROLLED for (u32 part = 0; part < PARTS; part++) EACH_CELL OWN(part, k) = lane[4 * part + k];

    // Hashes need different numbers of mixes for a step, so each counts its own: a warp that waited
    // for its slowest hash at every step would always pay for the longest. While one computes a
    // block again, and once it is through, its own lies in its lane.
    u32 step = steps.first, end = steps.first + steps.count, mixes_left = 0, shuffling = 1;
    u32 random = OWN(PARTS - 1, 0).x;
    bool is_running = true;
    while (is_running) {
        Mix mix = {lane, lane, false, false, 1};
        if (mixes_left > 0) {
            mix.takes_other = --mixes_left == 0;
        } else if (step == end) {
            mix.makes_copy = true, is_running = false;
        } else {
            u32 block = steps.kind == FILL ? step : random & (steps.blocks - 1), stored = stored_at(block, steps);
            u32 missing = block - block_at(stored, steps);
            GLOBAL Cell *found = array + (u64)stored * 4 * PARTS;
            Mix storing = {lane, found, false, missing == 0, 1}, reading = {found, lane, true, missing > 0, missing == 0};
            mix = steps.kind == FILL ? storing : reading;
            mixes_left = steps.kind == FILL ? 0 : missing, step++;
        }
        random = mix_block(mix, shared, shuffling);
        shuffling = 2 * shuffling % (PARTS - 1);
    }
}
