// Lyra2's cells, and reading some rows from left to right. A row's next cell waits in the cache of
// global memory, in registers, or in shared memory, as NEXT_PLACE says.

typedef struct {
    Quad quads[3];
} Block;

typedef struct {
    GLOBAL const Quad *rows[3];
    Block next[3];
    SHARED Quad *waiting;
    u32 columns;
} Readers;

#define AHEAD 5
#define EACH_QUAD UNROLL for (u32 q = 0; q < 3; q++)
#define EACH_ROW UNROLL for (u32 k = 0; k < count; k++)
#define WAITING readers->waiting[((column % 2 * 3 + k) * 3 + q) * HASHES * THREADS]

INLINE GLOBAL const Quad *quad_at(GLOBAL const Quad *row, u32 column, u32 q) {
    return row + (3 * column + q) * THREADS;
}

INLINE Block load(GLOBAL const Quad *row, u32 column) {
    Block cell;
    EACH_QUAD cell.quads[q] = *quad_at(row, column, q);
    return cell;
}

INLINE void store(GLOBAL Quad *row, u32 column, Block cell) {
    EACH_QUAD row[(3 * column + q) * THREADS] = cell.quads[q];
}

// Asks for a column of the first `count` rows, which must not be written before it is taken.
INLINE void request(Readers *readers, u32 count, u32 column) {
    if (NEXT_PLACE == 1 && column < readers->columns)
        EACH_ROW readers->next[k] = load(readers->rows[k], column);
    if (NEXT_PLACE == 2 && column < readers->columns)
        EACH_ROW EACH_QUAD EACH_WORD copy_soon(WAITING.words + w,
                                               quad_at(readers->rows[k], column, q)->words + w);
    if (PREFETCHES && column + AHEAD <= readers->columns)
        EACH_ROW prefetch_line(quad_at(readers->rows[k], column + AHEAD - 1, 2));
}

// Puts that column into `cells`.
INLINE void take(Readers *readers, u32 count, u32 column, Block *cells) {
    if (NEXT_PLACE == 2) {
        await_copies();
        EACH_ROW EACH_QUAD cells[k].quads[q] = WAITING;
    } else {
        EACH_ROW cells[k] = NEXT_PLACE == 1 ? readers->next[k] : load(readers->rows[k], column);
    }
}
