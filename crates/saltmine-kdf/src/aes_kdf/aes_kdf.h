// A lane has its two blocks, and then their key. A step encrypts both.
KERNEL advance(GLOBAL u32 *states, GLOBAL const u32 *constants, u32 lanes, u32 first, u32 end) {
    DECLARE_SHARED(shared);
    Tables tables = shared_tables(shared);
    if (thread_index() >= lanes)
        return;
    GLOBAL u32 *own = states + 16 * (u64)thread_index();
    u32 blocks[8], keys[ROUND_KEY_WORDS(8)];
    load_words(blocks, own, 8);
    load_words(keys, own + 8, 8);
    expand_key(tables, keys, 8);
    ROLLED for (u32 step = first; step < end; step++) {
        encrypt_block(tables, keys, 8, blocks);
        encrypt_block(tables, keys, 8, blocks + 4);
    }
    UNROLL for (u32 i = 0; i < 8; i++) own[i] = blocks[i];
}
