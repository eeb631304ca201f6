CONSTANT u8 padding[32] = {PADDING_BYTES};

// Encrypts so many `words` under the key that follows from `digest`.
INLINE void encrypt_words(SHARED u8 *state, u32 *digest, u32 *words, u32 count) {
    if (REPEATS)
        ROLLED for (u32 i = 0; i < 50; i++) hash_short(digest, digest, KEY_BYTES, 0);
    ROLLED for (u32 pass = 0; pass < (REPEATS ? 20 : 1); pass++) {
        set_key(state, digest, pass);
        apply_stream(state, words, count);
    }
}

KERNEL check(GLOBAL const Batch *batch, Walk walk, GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    SHARED u8 *state = (SHARED u8 *)shared + 4 * index_in_group();
    Cursor cursor = cursor_of(batch, walk);
    Bytes salt = salt_bytes(batch, cursor.pair);
    GLOBAL const u32 *known = (GLOBAL const u32 *)salt.head;
    u32 message[MESSAGE_WORDS], own[8], digest[DIGEST_WORDS];
    u32 blocks = frame(message, 32 + salt.length - 16), *padded = IS_OWNERS ? own : message;
    put_all(message, 32, salt.head + 16, salt.length - 16);
    ROLLED while (next_guess(&cursor, batch, walk)) {
        put_guess(padded, 0, 1, &cursor, 32);
        if (cursor.has_new_head)
            ROLLED for (u32 i = cursor.guess.length; i < 32; i++)
                put(padded, i, padding[i - cursor.guess.length]);
        if (IS_OWNERS) {
            u32 users[8];
            UNROLL for (u32 i = 0; i < 8; i++) users[i] = known[4 + i];
            hash_short(digest, own, 32, 0);
            encrypt_words(state, digest, users, 8);
            UNROLL for (u32 i = 0; i < 8; i++) message[i] = users[i];
        }
        u32 entry[2] = {known[0], known[1]};
        hash_blocks(digest, message, blocks);
        encrypt_words(state, digest, entry, 2);
        compare(batch, cursor.pair, (u64)entry[1] << 32 | entry[0], hits);
    }
}
