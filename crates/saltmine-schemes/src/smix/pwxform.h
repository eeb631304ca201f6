// yescrypt's SMix. Four threads share a hash, each with one cell of every 64 bytes. All their time
// goes into a chain of dependent lookups, so everything else is kept off that chain.

// The offsets of the three S-boxes by their present roles, and of this thread's next write.
typedef struct {
    u32 added, flipping, written, place;
} Roles;

INLINE Cell pwxform(Cell x, SHARED Cell *shared, Roles *roles) {
    UNROLL for (u32 round = 0; round < 6; round++) {
        Cell added = ENTRY(Cell, COLUMNS == 1 ? roles->added | (x.x & 0xff0) : roles->added + (x.x & 0xff0) * COLUMNS);
        Cell flipping = ENTRY(Cell, COLUMNS == 1 ? roles->flipping | (x.y & 0xff0) : roles->flipping + (x.y & 0xff0) * COLUMNS);
        // The result of the round before, written behind this round's lookups.
        if (round >= 2)
            ENTRY(Cell, roles->written + roles->place + 4 * (round - 2) * ENTRY_STRIDE) = x;
        u64 first = (u64)x.x * x.y + ((u64)added.y << 32 | added.x);
        u64 second = (u64)x.z * x.w + ((u64)added.w << 32 | added.z);
        x = CELL((u32)first, (u32)(first >> 32), (u32)second, (u32)(second >> 32)) ^ flipping;
    }
    Roles next = {roles->written, roles->added, roles->flipping, (roles->place + 16 * ENTRY_STRIDE) % (256 * ENTRY_STRIDE)};
    *roles = next;
    sync_warp();
    return x;
}

// A thread's place in its hash, the group's index of that hash's first thread, and the next's distance.
typedef struct {
    u32 row, leader, spacing;
} Team;

// Salsa20/2. Each thread computes all of it, keeps its row, and learns the first word.
INLINE Cell finish_block(Cell x, Team team, SHARED u32 *exchange, u32 *random) {
    u32 own[4] = {x.x, x.y, x.z, x.w}, matrix[16];
    UNROLL for (u32 i = 0; i < 16; i++) matrix[i] = shuffle(exchange, own[i % 4], team.leader + i / 4 * team.spacing);
    salsa(matrix, 2);
    *random = matrix[0];
    UNROLL for (u32 i = 0; i < 16; i++) own[i % 4] = i / 4 == team.row ? matrix[i] : own[i % 4];
    return CELL(own[0], own[1], own[2], own[3]);
}

#define EACH_AHEAD UNROLL for (u32 k = 0; k < READ_AHEAD; k++)

// Surplus hashes of the last group have slots too, and mix whatever those hold.
KERNEL smix_loop(Wave wave, ARENA_PARAMETERS, Steps steps) {
    DECLARE_SHARED(shared);
    DECLARE_EXCHANGE(exchange);
    // Lookups are served eight threads at a time. With columns, those belong to eight hashes.
    u32 thread = index_in_group() % 32, seat = COLUMNS > 1 ? thread % SEATS : thread / 4;
    Team team = {COLUMNS > 1 ? thread / SEATS : thread % 4, COLUMNS > 1 ? seat : 4 * seat, COLUMNS > 1 ? SEATS : 1};
    u32 hash = hash_at(seat);
#ifdef NVIDIA
    if (hash >= HASHES)
        return;
#endif
    u32 cells = 8 * wave.r, last = cells - 4;
    GLOBAL Cell *slot = SLOT(group_index() * HASHES + hash);
    GLOBAL Cell *lane = lane_in(slot, wave, steps.lane) + team.row;
    GLOBAL Cell *array = slot + wave.array_at + (u64)steps.first_block * cells + team.row;
    GLOBAL Cell *boxes = boxes_in(slot, wave, steps.lane);
    UNROLL_BY(8) for (u32 i = team.row; i < BOX_CELLS; i += 4) ENTRY(Cell, box_at(i / 256, hash) + i % 256 * ENTRY_STRIDE) = boxes[i];
    sync_warp();
    Roles roles = {box_at((steps.calls + 2) % 3, hash), box_at((steps.calls + 1) % 3, hash), box_at(steps.calls % 3, hash),
                   (steps.calls % 16 * 16 + team.row) * ENTRY_STRIDE};

    bool fills = steps.kind == FILL;
    GLOBAL Cell *input = fills && steps.first > 0 ? array + (u64)steps.first * cells : lane;
    Cell x = input[last];
    u32 random = shuffle(exchange, x.x, team.leader);
    ROLLED for (u32 step = steps.first; step != steps.first + steps.count; step++) {
        // The first two blocks take in nothing, and the very first is stored by replacing it.
        u32 taken = fills && step < 2 ? 0 : ~0U;
        bool replaces = fills ? step == 0 : steps.kind == REWRITE;
        u32 choices = fills ? 0x80000000 >> clz(step | 1) : steps.blocks;
        u32 block = (random & (choices - 1)) + (fills ? step - choices : 0);
        GLOBAL Cell *other = array + (u64)(block & taken) * cells;
        GLOBAL Cell *output = fills && step + 1 < steps.blocks ? array + (u64)(step + 1) * cells : lane;

        Cell start = other[last], inputs[READ_AHEAD], others[READ_AHEAD];
        EACH_AHEAD inputs[k] = input[4 * k], others[k] = other[4 * k];
        if (PREFETCH) ROLLED for (u32 i = 4 * READ_AHEAD + 8 * team.row; i < last; i += 32) prefetch_line(other + i);
        x = x ^ (start & taken);
        ROLLED for (u32 i = 0; i < cells; i += 4 * READ_AHEAD) {
            Cell parts[READ_AHEAD];
            EACH_AHEAD parts[k] = inputs[k] ^ (others[k] & taken);
            u32 next = min(i + 4 * READ_AHEAD, cells - 4 * READ_AHEAD);
            EACH_AHEAD inputs[k] = input[next + 4 * k], others[k] = other[next + 4 * k];
            EACH_AHEAD {
                if (replaces)
                    other[i + 4 * k] = parts[k];
                output[i + 4 * k] = x = pwxform(x ^ parts[k], shared, &roles);
            }
        }
        output[last] = x = finish_block(x, team, exchange, &random);
        input = output;
    }

    UNROLL_BY(8) for (u32 i = team.row; i < BOX_CELLS; i += 4) boxes[i] = ENTRY(Cell, box_at(i / 256, hash) + i % 256 * ENTRY_STRIDE);
}
