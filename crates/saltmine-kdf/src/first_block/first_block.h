// The salt's words are the IV, the block, and two starts of a mask and a value each.

// The second message has room for the first digest or for its own number.
INLINE u32 spell(u32 *message, u32 blocks, bool is_second, Cursor *cursor, GLOBAL const u8 *salt) {
    u32 start = IS_PEM ? 16 * is_second : 4, end = start + cursor->guess.length;
    if (cursor->has_new_head) {
        blocks = frame(message, end + 8 * IS_PEM);
        put_all(message, end, salt, 8 * IS_PEM);
        if (!IS_PEM)
            message[0] = is_second;
    }
    put_guess(message, start, 1, cursor, MAX_PASSWORD);
    return blocks;
}

KERNEL check(GLOBAL const Batch *batch, Walk walk, GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    Tables tables = shared_tables(shared);
    Cursor cursor = cursor_of(batch, walk);
    GLOBAL const Salt *own = salt_of(batch, cursor.pair);
    GLOBAL const u8 *salt = at_offset(batch, own->bytes);
    GLOBAL const u64 *wide = (GLOBAL const u64 *)salt;
    // A real file's only digest is zeros, so nearly no guess needs looking up.
    bool wants_zero = own->key_count == 1 && has_key(batch, own, 0);
    u64 iv = wide[0], masks[2] = {wide[4], wide[6]}, values[2] = {wide[5], wide[7]};
    u32 sealed[4] = {(u32)wide[2], (u32)(wide[2] >> 32), (u32)wide[3], (u32)(wide[3] >> 32)};
    u32 first[MAX_PASSWORD / 4 + 16], second[MAX_PASSWORD / 4 + 16], first_blocks = 0,
                                                                     second_blocks = 0;
    ROLLED while (next_guess(&cursor, batch, walk)) {
        u32 keys[60], block[4] = {sealed[0], sealed[1], sealed[2], sealed[3]};
        first_blocks = spell(first, first_blocks, false, &cursor, salt);
        hash_blocks(keys, first, first_blocks);
        if (KEY_WORDS > DIGEST_WORDS) {
            second_blocks = spell(second, second_blocks, true, &cursor, salt);
            UNROLL for (int i = 0; i < 4 * IS_PEM; i++) second[i] = keys[i];
            hash_blocks(keys + DIGEST_WORDS, second, second_blocks);
        }
        UNROLL for (u32 i = 0; i < KEY_WORDS; i++) keys[i] = in_order(keys[i]);
#if IS_AES
        expand_key(tables, keys, KEY_WORDS);
        invert_keys(keys, KEY_WORDS);
        decrypt_block(tables, keys, KEY_WORDS, block);
#else
        decrypt_by_des(tables, keys, KEY_WORDS, block);
#endif
        u64 plain = ((u64)block[1] << 32 | block[0]) ^ iv;
        bool is_met = (plain & masks[0]) == values[0] || (plain & masks[1]) == values[1];
        if (is_met || !wants_zero)
            compare(batch, cursor.pair, is_met ? 0 : plain, hits);
    }
}
