// Lyra2. A step of the launch is one cell, of the setup or of the wandering.

// The rows that are being visited and the two before, and the series that the setup revisits.
typedef struct {
    u32 rows[2], previous[2], window, stride, root, gap;
} Visits;

typedef struct {
    Quad sponge[4][THREADS];
    Visits visits;
} State;

#define ROW(row) (matrix + (u64)(row)*columns * 3 * THREADS)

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

// Words 0 and 2 of `x`, modulo `count`.
INLINE void pick(EXCHANGE, Quad x, u32 count, u32 *picks) {
    u64 words[2] = {word_of(exchange, x, 0), word_of(exchange, x, 2)};
    UNROLL for (u32 k = 0; k < 2; k++) picks[k] = (u32)words[k] & (count - 1);
    if (count & (count - 1))
        UNROLL for (u32 k = 0; k < 2; k++) picks[k] = words[k] % count;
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
    DECLARE_SHARED(shared);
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
        u32 drawn[2];
        pick(exchange, sponge[0], rows, drawn);
        if (first == 0) {
            UNROLL for (u32 k = 0; k < 2; k++) visits.previous[k] = visits.rows[k];
            if (row < 3)
                visits.rows[0] = row;
            else if (row < rows)
                revisit(&visits, row);
            else
                UNROLL for (u32 k = 0; k < 2; k++) visits.rows[k] = drawn[k];
        }
        GLOBAL Quad *own = ROW(visits.rows[0]), *other = ROW(visits.rows[1]);
        GLOBAL Quad *above = ROW(visits.previous[0]), *beside = ROW(visits.previous[1]);

        Readers readers = {{other, row < rows ? above : own, beside}};
        readers.waiting = (SHARED Quad *)shared + index_in_group(), readers.columns = columns;
        Block cells[3];
        if (NEXT_PLACE == 2)
            await_copies();
        request(&readers, 3, first);

        ROLLED for (u32 column = first; column < (row < rows ? end : 0); column++) {
            Quad zero = quad_of(0, 0, 0, 0);
            Block none = {{zero, zero, zero}}, shown = masked(none, sponge);
            Block last = none, old = none, earlier = none;
            take(&readers, 3, column, cells);
            request(&readers, 3, column + 1);
            if (row > 0)
                last = cells[1];
            if (row > 2)
                old = cells[0], earlier = cells[2];
            duplex(exchange, sponge, sum(sum(last, old), earlier));
            store(own, columns - 1 - column, row > 0 ? masked(last, sponge) : shown);
            old = masked_askew(exchange, old, sponge);
            if (row > 2)
                store(other, column, old);
        }

        u32 picks[2];
        pick(exchange, sponge[1], columns, picks);
        ROLLED for (u32 column = first; column < (row < rows ? 0 : end); column++) {
            take(&readers, 2, column, cells);
            Block a = cells[1], b = cells[0];
            Block c = load(above, picks[0]), d = load(beside, picks[1]);
            request(&readers, 2, column + 1);
            duplex(exchange, sponge, sum(sum(a, b), sum(c, d)));
            pick(exchange, sponge[1], columns, picks);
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
    finish_reading_state();
    state->visits = visits;
    await_copies();
}
