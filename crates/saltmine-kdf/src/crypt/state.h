// What a lane keeps between launches: its digest, salt and password, zero past their ends. Each
// word of all lanes lies together, so that accesses coalesce.

#define SALT_AT DIGEST_WORDS
#define PASSWORD_AT (SALT_AT + SALT_ROOM / WORD_BYTES)

INLINE void load_state(word *text, u32 words, GLOBAL const word *lane_state, u32 at, Lanes lanes) {
    for (u32 i = 0; i < words; i++)
        text[i] = lane_state[(at + i) * lanes.count];
}

INLINE void store_digest(const word *digest, GLOBAL word *lane_state, Lanes lanes) {
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) lane_state[i * lanes.count] = digest[i];
}

#define DIGEST_LAST 1
#define WITH_SALT 2
#define SECOND_PASSWORD 4

INLINE u32 pattern_of(u32 round) {
    return PATTERN_BITS & ((round % 2 ? DIGEST_LAST : 0) | (round % 3 ? WITH_SALT : 0) |
                           (round % 7 ? SECOND_PASSWORD : 0));
}
