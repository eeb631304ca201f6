// BLAKE2b's round, or BlaMka's if it MULTIPLIES, on four rows of four words.

INLINE Quad round_sum(Quad a, Quad b) {
    EACH_WORD a.words[w] +=
        b.words[w] + (MULTIPLIES ? 2 * ((u64)(u32)a.words[w] * (u32)b.words[w]) : 0);
    return a;
}

// `message` has the words for both halves of the columns, and then for those of the diagonals.
INLINE void blake2_round(EXCHANGE, Quad *v, const Quad *message) {
    UNROLL for (u32 quarter = 0; quarter < 4; quarter++) {
        v[0] = round_sum(plus(v[0], message[quarter]), v[1]);
        v[3] = rotated(combined(v[3], v[0]), quarter % 2 ? 48 : 32);
        v[2] = round_sum(v[2], v[3]);
        v[1] = rotated(combined(v[1], v[2]), quarter % 2 ? 1 : 40);
        // Row 1 is ready last, so it is the one that stays.
        if (quarter % 2)
            UNROLL for (u32 row = 0; row < 4; row++) v[row] =
                turned(exchange, v[row], (quarter == 1 ? row + 3 : 5 - row) % 4);
    }
}
