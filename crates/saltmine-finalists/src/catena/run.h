// A flap of Catena. A step of the launch is one cell: of the first row, of the salt layer, or of
// the later rows. The cells of a group's hashes lie side by side.

typedef struct {
    Quad cells[2][2][THREADS];
    u64 seed[16], picker[16];
} State;

typedef struct {
    Quad low, high;
} Block;

// For each round and column, a byte for each quarter: the offset of its word of the message.
CONSTANT u32 order_table[12 * 4] = {ORDERS};
// Its copy in shared memory, after the boards.
#define ORDERS_ON(board) ((SHARED u32 *)((board) + BOARD_WORDS * (HASHES - hash_in_group())))

typedef struct {
    u32 columns[OWN_WORDS];
} Order;

#define AT(place, part) memory[(2 * (u64)(place) + (part)) * HASHES * THREADS]

INLINE Block load(GLOBAL const Quad *memory, u32 place) {
    Block cell = {AT(place, 0), AT(place, 1)};
    return cell;
}

INLINE void store(GLOBAL Quad *memory, u32 place, Block cell) {
    AT(place, 0) = cell.low, AT(place, 1) = cell.high;
}

// A copy to the board's spare words brings the cell closer than a prefetch does.
INLINE void fetch(GLOBAL const Quad *memory, SHARED u64 *board, u32 place) {
    UNROLL for (u32 part = 0; part < 2; part++) {
        if (PREFETCHES == 1)
            prefetch_line(&AT(place, part));
        if (PREFETCHES == 2)
            copy_soon(board + 16 + place_in_hash(), AT(place, part).words);
    }
}

INLINE Block masked(Block a, Block b) {
    Block cell = {combined(a.low, b.low), combined(a.high, b.high)};
    return cell;
}

INLINE Block fresh_chain() {
    Block chain = {combined(quad_of(IV_LOW), quad_of(PARAMETERS, 0, 0, 0)), quad_of(IV_HIGH)};
    return chain;
}

// Each round wants other words of the message, so that lies on a board that the threads share.
INLINE void post(SHARED u64 *board, Block a, Block b) {
    sync_warp();
    EACH_WORD {
        board[column_of(w)] = a.low.words[w], board[4 + column_of(w)] = a.high.words[w];
        board[8 + column_of(w)] = b.low.words[w], board[12 + column_of(w)] = b.high.words[w];
    }
    sync_warp();
}

INLINE Order order_of(SHARED const u64 *board, u32 round) {
    Order order;
    EACH_WORD order.columns[w] = ORDERS_ON(board)[4 * round + column_of(w)];
    return order;
}

// One round in this `order`, or all. `bytes` counts everything since the chain was fresh.
INLINE Block compress(EXCHANGE, SHARED const u64 *board, Block chain, u64 bytes, Order order,
                      u32 rounds) {
    Quad v[4] = {chain.low, chain.high, quad_of(IV_LOW),
                 combined(quad_of(IV_HIGH), quad_of(bytes, 0, ~(u64)0, 0))};
    ROLLED for (u32 round = 0; round < rounds; round++) {
        if (round > 0)
            order = order_of(board, round);
        Quad message[4];
        UNROLL for (u32 quarter = 0; quarter < 4; quarter++) EACH_WORD message[quarter].words[w] =
            *(SHARED u64 *)((SHARED u8 *)board + scaled_byte(order.columns[w], quarter, 1, 0));
        blake2_round(exchange, v, message);
    }
    Block halves = {combined(v[0], v[2]), combined(v[1], v[3])};
    return masked(chain, halves);
}

// The block that has a zero byte, and then the first cell on the board.
INLINE void read_tagged(SHARED const u64 *board, Block *a, Block *b) {
    EACH_WORD {
        u32 k = column_of(w);
        a->low.words[w] = board[k] << 8 | (k ? board[k - 1] >> 56 : 0);
        a->high.words[w] = board[4 + k] << 8 | board[3 + k] >> 56;
        b->low.words[w] = k ? 0 : board[7] >> 56, b->high.words[w] = 0;
    }
}

// The fast hash of cell `i`, where the chain was fresh at cell `start`. A cell before that is the
// first of its row, and takes two whole hashes.
INLINE Block hashed(EXCHANGE, SHARED u64 *board, Block last, u32 start, u32 i, Block a, Block b) {
    bool is_whole = i < start;
    ROLLED for (u32 pass = 0; pass <= is_whole; pass++) {
        post(board, a, b);
        u64 bytes = is_whole ? (pass ? 65 : 128) : 128 * (u64)(i + 1 - start);
        last = compress(exchange, board, i <= start ? fresh_chain() : last, bytes,
                        order_of(board, i % 12), is_whole ? 12 : 1);
        post(board, last, last);
        if (is_whole)
            read_tagged(board, &a, &b);
    }
    return last;
}

INLINE u32 pick(u64 *picker, u32 draw, u32 garlic) {
    u64 old = picker[draw % 16], next = picker[(draw + 1) % 16];
    next ^= next << 31;
    picker[(draw + 1) % 16] = next ^= next >> 11 ^ old ^ old >> 30;
    return next * 1181783497276652981 >> (64 - garlic);
}

// Where cell `i` of a row is, as in fast.rs.
INLINE u32 place_of(u32 garlic, u32 row, u32 i) {
    u32 half_row = 1u << garlic >> 1, place = 2 * row % 3 * half_row + i;
    if (IS_BUTTERFLY)
        return min(place, place - 3 * half_row);
    return row % 2 ? reverse_bits(i) >> (32 - garlic) : i;
}

INLINE u32 partner_of(u32 garlic, u32 row, u32 distance, u32 i) {
    i &= (1u << garlic) - 1;
    return IS_BUTTERFLY ? place_of(garlic, row, i ^ distance) : place_of(garlic, row + 1, i);
}

KERNEL run(ARENA_PARAMETERS, GLOBAL State *states, Launch launch) {
    DECLARE_SHARED(shared);
    DECLARE_EXCHANGE(exchange);
    SHARED u64 *board = (SHARED u64 *)shared + BOARD_WORDS * hash_in_group();
    GLOBAL State *state = states + hash_index();
    GLOBAL Quad *memory = (GLOBAL Quad *)SLOT(group_index()) + index_in_group();
    u32 garlic = launch.task[1], count = 1u << garlic, own = place_in_hash();
    u64 step = launch.first, rows_start = count + ((u64)1 << (3 * garlic + 3) / 4);
    Block last = {state->cells[0][0][own], state->cells[0][1][own]};
    Block before = {state->cells[1][0][own], state->cells[1][1][own]};

    for (u32 k = index_in_group(); k < 12 * 4; k += HASHES * THREADS)
        ORDERS_ON(board)[k] = order_table[k];
    sync_warp();
    u64 picker[16];
    UNROLL for (u32 k = 0; k < 16; k++) picker[k] = state->picker[k];

    // Each turn does one cell of any kind, and then the rest of its row in a tighter loop.
    ROLLED while (step < launch.end) {
        u32 i = step, place = i, row = 0, distance = 0, end = 0;
        Block a = last, b = before;
        if (step >= rows_start) {
            row = (step - rows_start) >> garlic, i = (step - rows_start) & (count - 1);
            u32 level = row % (2 * garlic - 1);
            distance = 1u << (max(level, garlic - 1) - min(level, garlic - 1));
            end = min((u64)count, i + launch.end - step), place = place_of(garlic, row + 1, i);
            a = i ? last : load(memory, place_of(garlic, row, count - 1));
            a = IS_BUTTERFLY ? masked(a, load(memory, place_of(garlic, row, i))) : a;
            b = load(memory, partner_of(garlic, row, distance, i));
        } else if (step >= count) {
            i -= count, place = pick(picker, 2 * i, garlic);
            a = load(memory, place), b = load(memory, pick(picker, 2 * i + 1, garlic));
        }
        before = last, last = hashed(exchange, board, last, end > 0, i, a, b);
        store(memory, place, last);
        step += end > 0 ? end - i : 1;
        i++;

        // No cell is written over before it has been read, so each is loaded a step early.
        Block above = last, partner = last;
        if (i < end) {
            above = load(memory, place_of(garlic, row, i));
            partner = load(memory, partner_of(garlic, row, distance, i));
        }
        Block chain = i == 1 ? fresh_chain() : last;
        u32 round = i % 12;
        Order coming = order_of(board, round);
        ROLLED for (; i < end; i++) {
            post(board, IS_BUTTERFLY ? masked(last, above) : last, partner);
            Order order = coming;
            round = round == 11 ? 0 : round + 1, coming = order_of(board, round);
            above = load(memory, place_of(garlic, row, (i + 1) & (count - 1)));
            partner = load(memory, partner_of(garlic, row, distance, i + 1));
            fetch(memory, board, partner_of(garlic, row, distance, i + AHEAD));
            if (IS_BUTTERFLY)
                fetch(memory, board, partner_of(garlic, row, 0, i + AHEAD));
            chain = last = compress(exchange, board, chain, 128 * (u64)i, order, 1);
            store(memory, place_of(garlic, row + 1, i), last);
        }
    }
    await_copies();
    finish_reading_state();
    UNROLL for (u32 k = 0; k < 16; k++) state->picker[k] = picker[k];
    state->cells[0][0][own] = last.low, state->cells[0][1][own] = last.high;
    state->cells[1][0][own] = before.low, state->cells[1][1][own] = before.high;
}
