// A batch as kernels see it. upload.rs writes these structures; offsets count from the header.

typedef struct {
    u32 runs, run_count, salts, paired;
} Batch;

// Guesses of one length: each head followed by each tail.
typedef struct {
    u32 first_guess, first_combination, heads, head_length, tails, tail_length, tail_count;
} Run;

typedef struct {
    u32 rounds, detail, bytes, length, keys, key_count, bitmap, bitmap_words, automaton;
} Salt;

// The hashes of one launch. Salts change fastest, so neighbours have guesses of one length.
typedef struct {
    u32 first_salt, salt_count, first_guess, first, count;
} Lanes;

typedef struct {
    u32 salt, guess;
} Pair;

// Room for `capacity` hits follows, each a salt and the two halves of a guess's number. The count
// goes on past it, so the host sees an overflow.
typedef struct {
    u32 count, capacity;
} Hits;

// Bytes in up to two pieces.
typedef struct {
    GLOBAL const u8 *head;
    GLOBAL const u8 *tail;
    u32 head_length, length;
} Bytes;

INLINE u32 byte_at(Bytes bytes, u32 i) {
    return *(i < bytes.head_length ? bytes.head + i : bytes.tail + (i - bytes.head_length));
}

INLINE GLOBAL const u8 *at_offset(GLOBAL const Batch *batch, u32 offset) {
    return (GLOBAL const u8 *)batch + offset;
}

INLINE Pair pair_of(GLOBAL const Batch *batch, Lanes lanes, u32 lane) {
    u32 place = lanes.first + lane;
    Pair pair = {lanes.first_salt + place % lanes.salt_count,
                 lanes.first_guess + (batch->paired ? place : place / lanes.salt_count)};
    return pair;
}

INLINE GLOBAL const Salt *salt_of(GLOBAL const Batch *batch, Pair pair) {
    return (GLOBAL const Salt *)at_offset(batch, batch->salts) + pair.salt;
}

INLINE Bytes salt_bytes(GLOBAL const Batch *batch, Pair pair) {
    GLOBAL const Salt *salt = salt_of(batch, pair);
    GLOBAL const u8 *start = at_offset(batch, salt->bytes);
    Bytes bytes = {start, start, salt->length, salt->length};
    return bytes;
}

INLINE GLOBAL const Run *run_of(GLOBAL const Batch *batch, Pair pair) {
    GLOBAL const Run *run = (GLOBAL const Run *)at_offset(batch, batch->runs);
    for (u32 left = batch->run_count; left > 1; left -= left / 2)
        run += run[left / 2].first_guess <= pair.guess ? left / 2 : 0;
    return run;
}

INLINE Bytes guess_bytes(GLOBAL const Batch *batch, Pair pair) {
    GLOBAL const Run *run = run_of(batch, pair);
    u32 combination = run->first_combination + pair.guess - run->first_guess;
    Bytes bytes = {at_offset(batch, run->heads + combination / run->tail_count * run->head_length),
                   at_offset(batch, run->tails + combination % run->tail_count * run->tail_length),
                   run->head_length, run->head_length + run->tail_length};
    return bytes;
}

INLINE void report(GLOBAL Hits *hits, u32 salt, u64 guess) {
    u32 slot = claim_next(&hits->count);
    if (slot < hits->capacity) {
        GLOBAL u32 *hit = (GLOBAL u32 *)(hits + 1) + 3 * (u64)slot;
        hit[0] = salt;
        hit[1] = guess;
        hit[2] = guess >> 32;
    }
}

// A key is a digest's first 8 bytes, little-endian. This rules out most by their low half.
INLINE bool passes(GLOBAL const u32 *bitmap, u32 words, u32 start) {
    u32 bits = bitmap[mul_hi(start, words)];
    return bits >> (start & 31) & bits >> (start >> 5 & 31) & 1;
}

INLINE GLOBAL const u32 *bitmap_of(GLOBAL const Batch *batch, GLOBAL const Salt *salt) {
    return (GLOBAL const u32 *)at_offset(batch, salt->bitmap);
}

INLINE bool has_key(GLOBAL const Batch *batch, GLOBAL const Salt *salt, u64 key) {
    GLOBAL const u64 *target = (GLOBAL const u64 *)at_offset(batch, salt->keys);
    ROLLED for (u32 left = salt->key_count; left > 1; left -= left / 2) target +=
        target[left / 2] <= key ? left / 2 : 0;
    return salt->key_count > 0 && *target == key;
}

// Reports the pair if one of its salt's targets has `key`.
INLINE void compare(GLOBAL const Batch *batch, Pair pair, u64 key, GLOBAL Hits *hits) {
    if (has_key(batch, salt_of(batch, pair), key))
        report(hits, pair.salt, pair.guess);
}
