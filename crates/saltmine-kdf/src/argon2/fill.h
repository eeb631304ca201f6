// Fills Argon2's memory. A warp has one lane, and each of its threads four words of a block.
//
// Cache hints, padded or interleaved slots, and moving eight blocks at once gain nothing.

// Some blocks of one slice, in every lane of every hash. gpu.rs has the same structure.
typedef struct {
    u32 kind, passes, lanes, length, pass, slice, is_independent, keeps_old, first, end, is_last;
} Stretch;

typedef struct {
    u64 words[4];
} Share;

#define EACH_WORD UNROLL for (u32 k = 0; k < 4; k++)

// Which word of the block a thread holds at each stage: the columns and the diagonals of each
// row's 4 × 4 words, then the same of each pair of columns. Memory has the first stage's order.
INLINE u32 word_at(u32 stage, u32 k) {
    u32 group = index_in_group() / 4, place = 4 * k + (index_in_group() + stage % 2 * k) % 4;
    return stage < 2 ? 16 * group + place : place / 2 * 16 + 2 * group + place % 2;
}

// Its place in shared memory, such that no stage has bank conflicts.
INLINE u32 spread(u32 word) { return word ^ (word >> 1 & 8) ^ (word >> 3 & 4); }

INLINE u64 add(u64 a, u64 b) {
    u64 product = (u64)(u32)a * (u32)b;
    return a + b + 2 * product;
}

INLINE void mix(u64 *v) {
    UNROLL for (u32 second = 0; second < 2; second++) {
        v[0] = add(v[0], v[1]);
        v[3] = rotl_u64(v[3] ^ v[0], second ? 48 : 32);
        v[2] = add(v[2], v[3]);
        v[1] = rotl_u64(v[1] ^ v[2], second ? 1 : 40);
    }
}

INLINE Share combined(Share a, Share b) {
    EACH_WORD a.words[k] ^= b.words[k];
    return a;
}

// A thread writes only the places that it last read.
INLINE Share turned(Share x, SHARED u64 *board, u32 stage) {
    EACH_WORD board[spread(word_at(stage, k))] = x.words[k];
    sync_warp();
    EACH_WORD x.words[k] = board[spread(word_at((stage + 1) % 4, k))];
    return x;
}

// The permutation, but for its last turn. The first word of the first thread is in place already.
INLINE Share mixed(Share x, SHARED u64 *board) {
    UNROLL for (u32 stage = 0; stage < 3; stage++) {
        mix(x.words);
        x = turned(x, board, stage);
    }
    mix(x.words);
    return x;
}

INLINE Share load(GLOBAL const Cell *blocks, u32 block) {
    Share x;
    UNROLL for (u32 i = 0; i < 2; i++) {
        Cell cell = blocks[(u64)block * 64 + 32 * i];
        x.words[2 * i] = (u64)cell.y << 32 | cell.x,
                    x.words[2 * i + 1] = (u64)cell.w << 32 | cell.z;
    }
    return x;
}

INLINE void store(GLOBAL Cell *blocks, u32 block, Share x) {
    UNROLL for (u32 i = 0; i < 2; i++) {
        u64 low = x.words[2 * i], high = x.words[2 * i + 1];
        blocks[(u64)block * 64 + 32 * i] =
            CELL((u32)low, (u32)(low >> 32), (u32)high, (u32)(high >> 32));
    }
}

INLINE void make_addresses(SHARED u64 *addresses, SHARED u64 *board, Stretch s, u32 own,
                           u32 index) {
    u32 counter[8] = {s.pass,   own,    s.slice,         4 * s.length * s.lanes,
                      s.passes, s.kind, index / 128 + 1, 0};
    Share x = {{0, 0, 0, 0}};
    UNROLL for (u32 i = 0; i < 8; i++) x.words[i / 4] |= index_in_group() == i % 4 ? counter[i] : 0;
    ROLLED for (u32 i = 0; i < 2; i++) x = combined(x, turned(mixed(x, board), board, 3));
    EACH_WORD addresses[word_at(0, k)] = x.words[k];
    sync_warp();
}

INLINE u32 reference(Stretch s, u32 own, u32 index, u64 random) {
    u32 low = random, high = random >> 32;
    u32 lane = s.lanes == 1 || (s.pass == 0 && s.slice == 0) ? own : high % s.lanes;
    u32 finished = (s.pass == 0 ? s.slice : 3) * s.length;
    u32 choices = lane == own ? finished + index - 1 : finished - (index == 0);
    u32 age = (u64)choices * (u32)((u64)low * low >> 32) >> 32;
    u32 place = (s.pass == 0 ? 0 : (s.slice + 1) * s.length) + choices - 1 - age;
    return lane * 4 * s.length + (place < 4 * s.length ? place : place - 4 * s.length);
}

// `ends` has each lane's first two blocks, and its last replaces the first of them.
INLINE void fill(ARENA_PARAMETERS, GLOBAL u64 *ends, Stretch s, bool is_independent,
                 SHARED Cell *shared, SHARED u32 *exchange) {
    SHARED u64 *board = (SHARED u64 *)shared, *addresses = board + 128;
    GLOBAL Cell *blocks = SLOT(group_index() / s.lanes) + index_in_group();
    u32 own = group_index() % s.lanes, lane_start = own * 4 * s.length, offset = s.slice * s.length;
    ends += 256 * group_index();
    Share x = load(blocks, lane_start + (offset + s.first + 4 * s.length - 1) % (4 * s.length));
    // A block waits for the one that it refers to, which is never the one just before it. So that
    // is asked for as soon as it is known: before the last turn, or if addresses tell it a block
    // earlier.
    u32 given = s.pass == 0 && s.slice == 0 ? min(2u, s.end) : 0, first = max(s.first, given);
    ROLLED for (u32 index = s.first; index < first; index++) {
        EACH_WORD x.words[k] = ends[128 * index + word_at(0, k)];
        store(blocks, lane_start + index, x);
    }
    Share other = x, old = {{0, 0, 0, 0}};
    ROLLED for (u32 next = first; next <= s.end && first < s.end; next++) {
        u32 block = lane_start + offset + next - 1;
        bool has_next = next < s.end;
        Share input = combined(x, other), kept = combined(input, old), y = input;
        if (is_independent && has_next && (next == first || next % 128 == 0))
            make_addresses(addresses, board, s, own, next);
        if (is_independent && has_next)
            other = load(blocks, reference(s, own, next, addresses[next % 128]));
        if (s.keeps_old && has_next)
            old = load(blocks, block + 1);
        if (next > first)
            y = mixed(input, board);
        u64 random =
            shuffle_u64(exchange, next > first ? y.words[0] ^ kept.words[0] : x.words[0], 0);
        if (!is_independent && has_next)
            other = load(blocks, reference(s, own, next, random));
        if (next > first) {
            x = combined(turned(y, board, 3), kept);
            store(blocks, block, x);
        }
    }
    if (s.is_last)
        EACH_WORD ends[word_at(0, k)] = x.words[k];
}

#define FILL(is_independent) fill(ARENA_ARGUMENTS, ends, s, is_independent, shared, exchange)

KERNEL argon2_fill(ARENA_PARAMETERS, GLOBAL u64 *ends, Stretch s) {
    DECLARE_SHARED(shared);
    DECLARE_EXCHANGE(exchange);
#if HAS_TWO_LOOPS
    if (s.is_independent)
        FILL(true);
    else
        FILL(false);
#else
    FILL(s.is_independent);
#endif
}
