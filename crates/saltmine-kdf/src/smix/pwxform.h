// What yescrypt's two loops share. Four threads mix a hash, each with one cell, its row, of every
// 64 bytes. All their time goes into a chain of dependent lookups.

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

INLINE Roles first_roles(Steps steps, u32 hash, u32 row) {
    Roles roles = {box_at((steps.calls + 2) % 3, hash), box_at((steps.calls + 1) % 3, hash),
                   box_at(steps.calls % 3, hash), (steps.calls % 16 * 16 + row) * ENTRY_STRIDE};
    return roles;
}

// Cell `i` of a hash's three boxes.
#define BOX_CELL(hash, i) ENTRY(Cell, box_at((i) / 256, hash) + (i) % 256 * ENTRY_STRIDE)

// One row of Salsa20/2, which ends a block. The matrix's first word then chooses the next block.
INLINE Cell finished_row(u32 *matrix, u32 row) {
    u32 own[4];
    salsa(matrix, 2);
    UNROLL for (u32 i = 0; i < 16; i++) own[i % 4] = i < 4 || i / 4 == row ? matrix[i] : own[i % 4];
    return CELL(own[0], own[1], own[2], own[3]);
}

// This thread's first cells of a hash's lane and array, and of a step's blocks. Each block has
// `cells` cells.
typedef struct {
    GLOBAL Cell *lane, *array, *input, *other, *output;
    u32 cells;
} Blocks;

// A fill's first two steps take in nothing. This block is cleared for them, and filled later.
#define BLANK_BLOCK 3

// The blocks as the step before a launch left them.
INLINE Blocks begin_launch(GLOBAL Cell *slot, Wave wave, Steps steps, u32 row) {
    u32 cells = 8 * wave.r;
    GLOBAL Cell *lane = lane_in(slot, wave, steps.lane) + row;
    GLOBAL Cell *array = slot + wave.array_at + (u64)steps.first_block * cells + row;
    bool fills = steps.kind == FILL;
    for (u32 i = 0; fills && steps.first == 0 && i < cells; i += 4)
        array[i] = lane[i], array[BLANK_BLOCK * cells + i] = CELL(0, 0, 0, 0);
    GLOBAL Cell *output = fills && steps.first > 0 ? array + (u64)steps.first * cells : lane;
    Blocks blocks = {lane, array, 0, 0, output, cells};
    return blocks;
}

INLINE Blocks begin_step(Blocks blocks, Steps steps, u32 n, u32 random) {
    bool fills = steps.kind == FILL;
    u32 choices = fills ? 0x80000000 >> clz(n | 1) : steps.blocks;
    u32 other = fills && n < 2 ? BLANK_BLOCK : (random & (choices - 1)) + (fills ? n - choices : 0);
    blocks.input = blocks.output;
    blocks.other = blocks.array + (u64)other * blocks.cells;
    blocks.output =
        fills && n + 1 < steps.blocks ? blocks.array + (u64)(n + 1) * blocks.cells : blocks.lane;
    return blocks;
}
