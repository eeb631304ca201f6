// yescrypt's SMix. Four threads share a hash, each with one cell of every 64 bytes. All their time
// goes into a chain of dependent lookups, so each other access is issued just behind a lookup.
//
// Conflict-free boxes need a hash's threads far apart, and then lose more to uncoalesced accesses
// or to shuffles. A warp for each lane, and lookups of 64 bits, are a sixth slower.

// The offsets of the three S-boxes by their present roles, and of this thread's next write.
typedef struct {
    u32 added, flipping, written, place;
} Roles;

// A thread's cell as the XOR of two, from which one gate masks the next lookup's index.
typedef struct {
    Cell sum, flip;
} Halves;

INLINE Cell look_up(SHARED Cell *shared, u32 box, u32 sum, u32 flip) {
    u32 offset;
    lut3_u32(offset, sum, flip, 0xff0, 0x28);
    return look_up_in_order(&ENTRY(Cell, box + offset * COLUMNS));
}

// One of pwxform's six rounds. It stores the result of the round before.
INLINE Halves pwxform_round(Halves halves, u32 round, SHARED Cell *shared, Roles roles) {
    Cell x = halves.sum ^ halves.flip;
    Cell added = look_up(shared, roles.added, halves.sum.x, halves.flip.x);
    Cell flip = look_up(shared, roles.flipping, halves.sum.y, halves.flip.y);
    if (round >= 2)
        ENTRY(Cell, roles.written + roles.place + 4 * (round - 2) * ENTRY_STRIDE) = x;
    u64 first = (u64)x.x * x.y + ((u64)added.y << 32 | added.x);
    u64 second = (u64)x.z * x.w + ((u64)added.w << 32 | added.z);
    Halves next = {CELL((u32)first, (u32)(first >> 32), (u32)second, (u32)(second >> 32)), flip};
    return next;
}

INLINE Roles after_a_call(Roles roles) {
    Roles next = {roles.written, roles.added, roles.flipping,
                  (roles.place + 16 * ENTRY_STRIDE) % (256 * ENTRY_STRIDE)};
    return next;
}

// Salsa20/2. Each thread computes all of it, keeps its row, and learns the first word.
INLINE Cell finish_block(Cell x, SHARED u32 *exchange, u32 *random) {
    u32 own[4] = {x.x, x.y, x.z, x.w}, row = index_in_group() % 4, matrix[16];
    UNROLL for (u32 i = 0; i < 16; i++) matrix[i] =
        shuffle(exchange, own[i % 4], index_in_group() - row + i / 4);
    salsa(matrix, 2);
    *random = matrix[0];
    UNROLL for (u32 i = 0; i < 16; i++) own[i % 4] = i / 4 == row ? matrix[i] : own[i % 4];
    return CELL(own[0], own[1], own[2], own[3]);
}

// This thread's first cells of a step's blocks, which have `cells` cells.
typedef struct {
    GLOBAL Cell *input, *other, *output;
    u32 cells;
    bool replaces_other;
} Step;

#define EACH_AHEAD UNROLL for (u32 k = 0; k < READ_AHEAD; k++)

// BlockMix, up to its Salsa20. `last` is the input's last cell.
INLINE Cell mix_block(Cell last, Step step, SHARED Cell *shared, Roles *roles) {
    Halves x = {last, step.other[step.cells - 4]};
    Cell inputs[READ_AHEAD], others[READ_AHEAD], parts[READ_AHEAD];
    EACH_AHEAD inputs[k] = step.input[4 * k], others[k] = step.other[4 * k];
    ROLLED for (u32 i = 4 * READ_AHEAD + index_in_group() % 4 * 8; i < step.cells - 4; i += 32)
        prefetch_line(step.other + i);

    ROLLED for (u32 i = 0; i < step.cells; i += 4 * READ_AHEAD) {
        u32 next = min(i + 4 * READ_AHEAD, step.cells - 4 * READ_AHEAD);
        EACH_AHEAD parts[k] = inputs[k] ^ others[k];
        EACH_AHEAD {
            Cell finished = x.sum ^ x.flip;
            x.flip = x.flip ^ parts[k];
            UNROLL for (u32 round = 0; round < 6; round++) {
                x = pwxform_round(x, round, shared, *roles);
                if (round == 0 && (k > 0 || i > 0))
                    store_in_order(step.output + i + 4 * k - 4, finished);
                if (round == 1 && step.replaces_other)
                    store_in_order(step.other + i + 4 * k, parts[k]);
                u32 load = 6 * k + round - 1;
                if (load < 2 * READ_AHEAD && load % 2 == 0)
                    others[load / 2] = load_in_order(step.other + next + 4 * (load / 2));
                else if (load < 2 * READ_AHEAD)
                    inputs[load / 2] = load_in_order(step.input + next + 4 * (load / 2));
            }
            *roles = after_a_call(*roles);
            sync_warp();
        }
    }
    return x.sum ^ x.flip;
}

#define EACH_BOX_CELL UNROLL_BY(8) for (u32 i = row; i < BOX_CELLS; i += 4)
#define BOX_CELL ENTRY(Cell, box_at(i / 256, hash) + i % 256 * ENTRY_STRIDE)
// A fill's first two steps take in nothing. This block is cleared for them, and filled later.
#define BLANK_BLOCK 3

// Surplus hashes of the last group have slots too, and mix whatever those hold.
KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_SHARED(shared);
    DECLARE_EXCHANGE(exchange);
    u32 row = index_in_group() % 4, hash = hash_at(index_in_group() % 32 / 4), cells = 8 * wave.r;
    LEAVE_WARP_IF(hash >= HASHES);
    GLOBAL Cell *slot = SLOT(group_index() * HASHES + hash),
                *boxes = boxes_in(slot, wave, steps.lane);
    GLOBAL Cell *lane = lane_in(slot, wave, steps.lane) + row;
    GLOBAL Cell *array = slot + wave.array_at + (u64)steps.first_block * cells + row;
    EACH_BOX_CELL BOX_CELL = boxes[i];
    sync_warp();
    Roles roles = {box_at((steps.calls + 2) % 3, hash), box_at((steps.calls + 1) % 3, hash),
                   box_at(steps.calls % 3, hash), (steps.calls % 16 * 16 + row) * ENTRY_STRIDE};
    bool fills = steps.kind == FILL;
    for (u32 i = 0; fills && steps.first == 0 && i < cells; i += 4)
        array[i] = lane[i], array[BLANK_BLOCK * cells + i] = CELL(0, 0, 0, 0);

    GLOBAL Cell *input = fills && steps.first > 0 ? array + (u64)steps.first * cells : lane;
    Cell last = input[cells - 4];
    u32 random = shuffle(exchange, last.x, index_in_group() - row);
    ROLLED for (u32 n = steps.first; n != steps.first + steps.count; n++) {
        u32 choices = fills ? 0x80000000 >> clz(n | 1) : steps.blocks;
        u32 other =
            fills && n < 2 ? BLANK_BLOCK : (random & (choices - 1)) + (fills ? n - choices : 0);
        GLOBAL Cell *output = fills && n + 1 < steps.blocks ? array + (u64)(n + 1) * cells : lane;
        Step step = {input, array + (u64)other * cells, output, cells, steps.kind == REWRITE};
        last = finish_block(mix_block(last, step, shared, &roles), exchange, &random);
        store_in_order(output + cells - 4, last);
        input = output;
    }
    EACH_BOX_CELL boxes[i] = BOX_CELL;
}
