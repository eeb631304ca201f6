// yescrypt's SMix, where half of a group only mixes. Its neighbouring threads have different
// hashes, each with banks of its own. Such threads could not coalesce their accesses, so the other
// half moves the blocks: it fills one of two trays while the first half mixes the other in place.
//
// A warp for each row needs a barrier for each 64 bytes, which costs what its narrower lookups
// gain. Lookups of 64 bits are a twentieth slower.

#define MIXERS (4 * HASHES)
#define EACH_PART UNROLL for (u32 k = 0; k < TRAY_PARTS; k++)

// Part `k` of a hash's row in a tray. Neither half has conflicts.
#define IN_TRAY(tray, k) (tray)[MIXERS * (k)]
INLINE SHARED Cell *tray_for(SHARED Cell *shared, u32 turn, u32 hash, u32 row) {
    SHARED Cell *trays = shared + BOX_CELLS * HASHES + HASHES * row + (hash + 2 * row) % HASHES;
    return trays + turn % 2 * TRAY_PARTS * MIXERS;
}

INLINE Halves mix_tray(Halves x, SHARED Cell *tray, SHARED Cell *shared, Roles *roles) {
    Cell part = IN_TRAY(tray, 0);
    EACH_PART {
        Cell finished = x.sum ^ x.flip;
        x.flip = x.flip ^ part;
        UNROLL for (u32 round = 0; round < 6; round++) {
            x = pwxform_round(x, round, shared, *roles);
            if (round == 0 && k > 0)
                IN_TRAY(tray, k - 1) = finished;
            if (round == 1 && k + 1 < TRAY_PARTS)
                part = look_up_in_order(&IN_TRAY(tray, k + 1));
        }
        *roles = after_a_call(*roles);
        // Where this would be the whole group's barrier, a tray has one part.
        if (k + 1 < TRAY_PARTS)
            sync_warp();
    }
    IN_TRAY(tray, TRAY_PARTS - 1) = x.sum ^ x.flip;
    return x;
}

// What BlockMix takes in at a `turn`. Its first part also takes in `extra`.
INLINE void fill_tray(SHARED Cell *tray, Blocks blocks, u32 turn, bool rewrites, Cell extra) {
    GLOBAL Cell *input = blocks.input + 4 * TRAY_PARTS * turn;
    GLOBAL Cell *other = blocks.other + 4 * TRAY_PARTS * turn;
    Cell parts[TRAY_PARTS];
    EACH_PART parts[k] = other[4 * k] ^ input[4 * k];
    EACH_PART IN_TRAY(tray, k) = k == 0 ? parts[k] ^ extra : parts[k];
    if (rewrites)
        EACH_PART other[4 * k] = parts[k];
}

INLINE void empty_tray(SHARED const Cell *tray, Blocks blocks, u32 turn) {
    GLOBAL Cell *output = blocks.output + 4 * TRAY_PARTS * turn;
    Cell parts[TRAY_PARTS];
    EACH_PART parts[k] = IN_TRAY(tray, k);
    EACH_PART output[4 * k] = parts[k];
}

// Each thread computes all of the Salsa20.
INLINE Cell finish_block(SHARED Cell *shared, u32 hash, u32 row, u32 *random) {
    u32 matrix[16];
    UNROLL for (u32 i = 0; i < 16; i += 4) {
        Cell x = IN_TRAY(tray_for(shared, 1, hash, i / 4), TRAY_PARTS - 1);
        matrix[i] = x.x, matrix[i + 1] = x.y, matrix[i + 2] = x.z, matrix[i + 3] = x.w;
    }
    Cell x = finished_row(matrix, row);
    *random = matrix[0];
    return x;
}

#define EACH_BOX_CELL UNROLL_BY(8) for (u32 i = 2 * row + mixes; i < BOX_CELLS; i += 8)

// A block is an even number of trays. Surplus hashes of the last group have slots too, and mix
// whatever those hold.
INLINE void work(bool mixes, Wave wave, ARENA_PARAMETERS, Steps steps, SHARED Cell *shared) {
    bool rewrites = steps.kind == REWRITE;
    u32 place = index_in_group() % MIXERS, turns = 2 * wave.r / TRAY_PARTS;
    u32 hash = mixes ? place % HASHES : place / 4, row = mixes ? place / HASHES : place % 4;
    GLOBAL Cell *slot = SLOT(group_index() * HASHES + hash),
                *boxes = boxes_in(slot, wave, steps.lane);
    EACH_BOX_CELL BOX_CELL(hash, i) = boxes[i];

    Roles roles = first_roles(steps, hash, row);
    Blocks blocks;
    Cell none = CELL(0, 0, 0, 0), last = none;
    u32 random = 0;
    if (!mixes) {
        blocks = begin_launch(slot, wave, steps, row);
        last = blocks.output[blocks.cells - 4];
        random = (blocks.output - row)[blocks.cells - 4].x;
    }
    ROLLED for (u32 n = steps.first; n != steps.first + steps.count; n++) {
        if (!mixes) {
            blocks = begin_step(blocks, steps, n, random);
            last = last ^ blocks.other[blocks.cells - 4];
            fill_tray(tray_for(shared, 0, hash, row), blocks, 0, rewrites, last);
        }
        sync_group();
        Halves x = {none, none};
        ROLLED for (u32 turn = 0; turn < turns; turn++) {
            SHARED Cell *tray = tray_for(shared, turn + !mixes, hash, row);
            if (mixes) {
                x = mix_tray(x, tray, shared, &roles);
            } else {
                if (turn > 0)
                    empty_tray(tray, blocks, turn - 1);
                if (turn + 1 < turns)
                    fill_tray(tray, blocks, turn + 1, rewrites, none);
            }
            sync_group();
        }
        if (!mixes) {
            empty_tray(tray_for(shared, 1, hash, row), blocks, turns - 1);
            blocks.output[blocks.cells - 4] = last = finish_block(shared, hash, row, &random);
        }
    }
    EACH_BOX_CELL boxes[i] = BOX_CELL(hash, i);
}

#define WORK(mixes) work(mixes, wave, ARENA_ARGUMENTS, steps, shared)

KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_SHARED(shared);
    bool mixes = index_in_group() < MIXERS;
    // A copy of the code for each half is a tenth faster, but only CUDA's barriers allow that.
#if IS_CUDA
    if (shuffle(0, mixes, 0))
        WORK(true);
    else
        WORK(false);
#else
    WORK(mixes);
#endif
}
