// The kernels for any mix of lengths and rounds. Messages are built in private memory.

INLINE void store_text(const word *text, u32 length, GLOBAL word *lane_state, u32 at, Lanes lanes) {
    for (u32 i = 0; i < WORDS(length); i++)
        lane_state[(at + i) * lanes.count] = cut(text[i], length - i * WORD_BYTES);
}

// Covers the lanes from `first` up to `end`.
KERNEL crypt_start(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first, u32 end) {
    u32 lane = first + thread_index();
    if (lane >= end)
        return;
    Pair pair = pair_of(batch, lanes, lane);
    Bytes guess = guess_bytes(batch, pair), salted = salt_bytes(batch, pair);
    word digest[DIGEST_WORDS], salt[WORDS(SALT_ROOM)], password[WORDS(MAX_PASSWORD)];
    load_text(password, guess);
    load_text(salt, salted);
    start(digest, password, guess.length, salt, salted.length);
    store_digest(digest, state + lane, lanes);
    store_text(salt, salted.length, state + lane, SALT_AT, lanes);
    store_text(password, guess.length, state + lane, PASSWORD_AT, lanes);
}

// Runs the rounds from `first` up to `end`, or up to the lane's own last one.
KERNEL crypt_loop(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first, u32 end) {
    u32 lane = thread_index();
    if (lane >= lanes.count)
        return;
    Pair pair = pair_of(batch, lanes, lane);
    u32 password_length = guess_bytes(batch, pair).length;
    u32 salt_length = salt_of(batch, pair)->length, rounds = salt_of(batch, pair)->rounds;
    word digest[DIGEST_WORDS], salt[WORDS(SALT_ROOM)], password[WORDS(MAX_PASSWORD)];
    word message[WORDS(DIGEST_BYTES + SALT_ROOM + 2 * MAX_PASSWORD) + 18];
    load_state(digest, DIGEST_WORDS, state + lane, 0, lanes);
    load_state(salt, WORDS(salt_length), state + lane, SALT_AT, lanes);
    load_state(password, WORDS(password_length), state + lane, PASSWORD_AT, lanes);

    for (u32 round = first; round < end && round < rounds; round++) {
        u32 pattern = pattern_of(round);
        u32 length = pattern & DIGEST_LAST ? append(message, 0, password, password_length)
                                           : append(message, 0, digest, DIGEST_BYTES);
        if (pattern & WITH_SALT)
            length = append(message, length, salt, salt_length);
        if (pattern & SECOND_PASSWORD)
            length = append(message, length, password, password_length);
        length = pattern & DIGEST_LAST ? append(message, length, digest, DIGEST_BYTES)
                                       : append(message, length, password, password_length);
        reset(digest);
        compress_last(digest, message, length, length);
    }
    store_digest(digest, state + lane, lanes);
}

KERNEL crypt_finish(GLOBAL const Batch *batch, Lanes lanes, GLOBAL const word *state,
                    GLOBAL Hits *hits) {
    u32 lane = thread_index();
    if (lane >= lanes.count)
        return;
    word digest[WORDS(8)];
    load_state(digest, WORDS(8), state + lane, 0, lanes);
    compare(batch, pair_of(batch, lanes, lane), key_of(digest), hits);
}
