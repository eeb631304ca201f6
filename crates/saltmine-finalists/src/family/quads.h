// Four 64-bit words, shared out among the THREADS threads of a hash. A thread reads and writes only
// its own words of memory, so none waits for another's stores.

#define OWN_WORDS (4 / THREADS)
#define EACH_WORD UNROLL for (u32 w = 0; w < OWN_WORDS; w++)
#define EXCHANGE SHARED u32 *exchange

typedef struct __attribute__((aligned(THREADS == 4 ? 8 : 16))) {
    u64 words[OWN_WORDS];
} Quad;

INLINE u32 place_in_hash() { return index_in_group() % THREADS; }
INLINE u32 hash_in_group() { return index_in_group() / THREADS; }
INLINE u32 hash_index() { return group_index() * HASHES + hash_in_group(); }

// Which of the four is this thread's word `w`.
INLINE u32 column_of(u32 w) { return place_in_hash() * OWN_WORDS + w; }

INLINE Quad quad_of(u64 a, u64 b, u64 c, u64 d) {
    Quad x;
    EACH_WORD x.words[w] =
        column_of(w) < 2 ? (column_of(w) % 2 ? b : a) : (column_of(w) % 2 ? d : c);
    return x;
}

INLINE Quad plus(Quad a, Quad b) {
    EACH_WORD a.words[w] += b.words[w];
    return a;
}

INLINE Quad combined(Quad a, Quad b) {
    EACH_WORD a.words[w] ^= b.words[w];
    return a;
}

INLINE Quad rotated(Quad x, u32 bits) {
    EACH_WORD x.words[w] = rotl_u64(x.words[w], bits);
    return x;
}

// The `value` of the thread at `place` in this hash.
INLINE u64 value_at(EXCHANGE, u64 value, u32 place) {
    return shuffle_u64(exchange, value, hash_in_group() * THREADS + place);
}

// One of the four words, for every thread.
INLINE u64 word_of(EXCHANGE, Quad x, u32 column) {
    u64 own = x.words[column % OWN_WORDS];
    return THREADS == 1 ? own : value_at(exchange, own, column / OWN_WORDS);
}

// Word `i` of the result is word `i + places`, counted round.
INLINE Quad turned(EXCHANGE, Quad x, u32 places) {
    Quad result;
    EACH_WORD {
        u32 onward = (w + places) / OWN_WORDS % THREADS;
        u64 own = x.words[(w + places) % OWN_WORDS];
        result.words[w] =
            onward ? value_at(exchange, own, (place_in_hash() + onward) % THREADS) : own;
    }
    return result;
}

// A hash's threads all read some of its state and all write that back, so this stands between.
// OpenCL's exchanges order only shared memory.
INLINE void finish_reading_state() {
#ifndef NVIDIA
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
}
