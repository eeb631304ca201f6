// Salsa20's core in one thread, on a matrix that is stored by diagonals.
INLINE void salsa(u32 *matrix, u32 rounds) {
    u32 mixed[16], next[16];
    UNROLL for (u32 i = 0; i < 16; i++) mixed[i] = matrix[i];
    UNROLL for (u32 round = 0; round < rounds; round++) {
        UNROLL for (u32 i = 0; i < 4; i++) {
            u32 x[4] = {mixed[i], mixed[4 + i], mixed[8 + i], mixed[12 + i]};
            quarter_round(x);
            UNROLL for (u32 row = 0; row < 4; row++) next[4 * row + (i + 4 - row) % 4] =
                x[(4 - row) % 4];
        }
        UNROLL for (u32 i = 0; i < 16; i++) mixed[i] = next[i];
    }
    UNROLL for (u32 i = 0; i < 16; i++) matrix[i] += mixed[i];
}
