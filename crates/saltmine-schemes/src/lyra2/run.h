// Lyra2. A step of the launch is one cell, of the setup or of the wandering.

// The rows that are being visited and the two before, and the series that the setup revisits.
typedef struct {
    u32 rows[2], previous[2], window, stride, root, gap;
} Visits;

typedef struct {
    Quad sponge[4][THREADS];
    Visits visits;
} State;

typedef struct {
    Quad quads[3];
} Block;

#define EACH_QUAD UNROLL for (u32 q = 0; q < 3; q++)
#define ROW(row) (matrix + (u64)(row)*columns * 3 * THREADS)
#define AHEAD 4

INLINE Block load(GLOBAL const Quad *row, u32 column) {
    Block cell;
    EACH_QUAD cell.quads[q] = row[(3 * column + q) * THREADS];
    return cell;
}

INLINE void store(GLOBAL Quad *row, u32 column, Block cell) {
    EACH_QUAD row[(3 * column + q) * THREADS] = cell.quads[q];
}

INLINE void fetch_ahead(GLOBAL const Quad *row, u32 column, u32 columns) {
    if (PREFETCHES && column + AHEAD < columns)
        prefetch_line(row + (3 * (column + AHEAD) + 2) * THREADS);
}

INLINE Block sum(Block a, Block b) {
    EACH_QUAD a.quads[q] = plus(a.quads[q], b.quads[q]);
    return a;
}

INLINE Block masked(Block cell, const Quad *sponge) {
    EACH_QUAD cell.quads[q] = combined(cell.quads[q], sponge[q]);
    return cell;
}

// The same, with the sponge's twelve words rotated by two.
INLINE Block masked_askew(EXCHANGE, Block cell, const Quad *sponge) {
    Quad swapped[3];
    EACH_QUAD swapped[q] = turned(exchange, sponge[q], 2);
    EACH_QUAD EACH_WORD cell.quads[q].words[w] ^=
        column_of(w) < 2 ? swapped[q].words[w] : swapped[(q + 1) % 3].words[w];
    return cell;
}

INLINE void duplex(EXCHANGE, Quad *sponge, Block cell) {
    Quad zero = quad_of(0, 0, 0, 0), none[4] = {zero, zero, zero, zero};
    EACH_QUAD sponge[q] = combined(sponge[q], cell.quads[q]);
    blake2_round(exchange, sponge, none);
}

INLINE u32 reduced(u64 word, u32 count) {
    return count & (count - 1) ? word % count : (u32)word & (count - 1);
}

// Moves on to `row` of the setup.
INLINE void revisit(Visits *visits, u32 row) {
    Visits first = {{3, 1}, {2, 0}, 2, 1, 2, 1};
    visits->rows[0] = row;
    visits->rows[1] = (visits->rows[1] + visits->stride) & (visits->window - 1);
    if (visits->rows[1] == 0) {
        visits->window *= 2;
        visits->stride = visits->root + visits->gap;
        visits->root *= visits->gap == 1 ? 2 : 1;
        visits->gap = -visits->gap;
    }
    if (row == 3)
        *visits = first;
}

KERNEL run(ARENA_PARAMETERS, GLOBAL State *states, Launch launch) {
    DECLARE_EXCHANGE(exchange);
    GLOBAL State *state = states + hash_index();
    u32 rows = launch.task[1], columns = launch.task[2];
    GLOBAL Quad *matrix = (GLOBAL Quad *)SLOT(group_index()) + place_in_hash();
    matrix = ROW((u64)hash_in_group() * rows);
    Quad sponge[4];
    UNROLL for (u32 q = 0; q < 4; q++) sponge[q] = state->sponge[q][place_in_hash()];
    Visits visits = state->visits;

    u64 row = launch.first / columns;
    ROLLED for (; row * columns < launch.end; row++) {
        u32 first = max(launch.first, row * columns) - row * columns;
        u32 end = min(launch.end - row * columns, (u64)columns);
        u64 drawn[2] = {word_of(exchange, sponge[0], 0), word_of(exchange, sponge[0], 2)};
        if (first == 0) {
            UNROLL for (u32 k = 0; k < 2; k++) visits.previous[k] = visits.rows[k];
            if (row < 3)
                visits.rows[0] = row;
            else if (row < rows)
                revisit(&visits, row);
            else
                UNROLL for (u32 k = 0; k < 2; k++) visits.rows[k] = reduced(drawn[k], rows);
        }
        GLOBAL Quad *own = ROW(visits.rows[0]), *other = ROW(visits.rows[1]);
        GLOBAL Quad *above = ROW(visits.previous[0]), *beside = ROW(visits.previous[1]);

        ROLLED for (u32 column = first; column < (row < rows ? end : 0); column++) {
            Quad zero = quad_of(0, 0, 0, 0);
            Block last = {{zero, zero, zero}}, old = last, earlier = last;
            Block shown = masked(last, sponge);
            if (row > 0)
                last = load(above, column), fetch_ahead(above, column, columns);
            if (row > 2) {
                old = load(other, column), fetch_ahead(other, column, columns);
                earlier = load(beside, column), fetch_ahead(beside, column, columns);
            }
            duplex(exchange, sponge, sum(sum(last, old), earlier));
            store(own, columns - 1 - column, row > 0 ? masked(last, sponge) : shown);
            old = masked_askew(exchange, old, sponge);
            if (row > 2)
                store(other, column, old);
        }

        ROLLED for (u32 column = first; column < (row < rows ? 0 : end); column++) {
            Block a = load(own, column), b = load(other, column);
            Block c = load(above, reduced(word_of(exchange, sponge[1], 0), columns));
            Block d = load(beside, reduced(word_of(exchange, sponge[1], 2), columns));
            fetch_ahead(own, column, columns), fetch_ahead(other, column, columns);
            duplex(exchange, sponge, sum(sum(a, b), sum(c, d)));
            a = masked(a, sponge);
            store(own, column, a);
            store(other, column, masked_askew(exchange, own == other ? a : b, sponge));
        }
    }

    if (launch.end == (u64)rows * columns * ((u64)launch.task[0] + 1)) {
        Block last = masked(load(ROW(visits.rows[0]), 0), sponge);
        EACH_QUAD sponge[q] = last.quads[q];
    }
    UNROLL for (u32 q = 0; q < 4; q++) state->sponge[q][place_in_hash()] = sponge[q];
    state->visits = visits;
}
