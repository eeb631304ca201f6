// A lane has its last digest, and a step is a round.
KERNEL advance(GLOBAL word *states, GLOBAL const word *constants, u32 lanes, u32 first, u32 end) {
    if (thread_index() >= lanes)
        return;
    GLOBAL word *own = states + DIGEST_WORDS * (u64)thread_index();
    word last[DIGEST_WORDS], block[16];
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) last[i] = own[i];
    ROLLED for (u32 step = first; step < end; step++) {
        if (WORD_BYTES == 8)
            keep_in_step();
        word number = (word)(IS_BIG_ENDIAN ? pick_bytes(step, 0x0123) : step)
                      << 8 * (WORD_BYTES - 4);
        begin_round(block, last, &number);
        compress_sparse(last, block);
    }
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) own[i] = last[i];
}
