// With SHA-1 the salt comes before the password. With MD5 it comes into a second digest.
#define HAS_SALT_FIRST IS_BIG_ENDIAN

// Replaces `digest` by that of 16 times its first 5 bytes and the salt. Their words repeat
// after 21.
INLINE void stretch(u32 *digest, GLOBAL const u32 *salt) {
    u32 unit[6] = {digest[0], pick_from_two(digest[1], salt[0], 0x6540)}, words[21], block[16];
    UNROLL for (u32 i = 2; i < 6; i++) unit[i] =
        pick_from_two(salt[i - 2], salt[(i - 1) % 4], 0x6543);
    UNROLL for (u32 i = 0; i < 21; i++) {
        u32 at = 4 * i % 21, before_end = 21 - at;
        words[i] = pick_from_two(unit[at / 4], unit[(at / 4 + 1) % 6], 0x3210 + 0x1111 * (at % 4));
        if (before_end < 4)
            words[i] = (words[i] & ((1u << 8 * before_end % 32) - 1)) | unit[0]
                                                                            << 8 * before_end % 32;
    }
    reset(digest);
#if IS_CARD
    UNROLL
#else
    ROLLED
#endif
    for (u32 first = 0; first < 96; first += 16) {
        UNROLL for (u32 i = 0; i < 16; i++) {
            u32 at = first + i;
            block[i] = at < 84 ? words[at % 21] : (at == 84) * 0x80 + (at == 94) * 8 * 336;
        }
        compress(digest, block);
    }
}

KERNEL check(GLOBAL const Batch *batch, Walk walk, GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    SHARED u8 *state = (SHARED u8 *)shared + 4 * index_in_group();
    Cursor cursor = cursor_of(batch, walk);
    GLOBAL const u32 *salt = (GLOBAL const u32 *)salt_bytes(batch, cursor.pair).head;
    u32 message[MESSAGE_WORDS], digest[DIGEST_WORDS], blocks = 0, start = 16 * HAS_SALT_FIRST;
    ROLLED while (next_guess(&cursor, batch, walk)) {
        if (cursor.has_new_head) {
            blocks = frame(message, start + 2 * cursor.guess.length);
            UNROLL for (int i = 0; i < 4 * HAS_SALT_FIRST; i++) message[i] = in_order(salt[i]);
        }
        put_guess(message, start, 2, &cursor, MAX_PASSWORD);
        hash_blocks(digest, message, blocks);
        if (!HAS_SALT_FIRST)
            stretch(digest, salt);
        hash_short(digest, digest, HAS_SALT_FIRST ? 20 : 5, 4);
        u32 words[6] = {salt[4], salt[5], salt[6], salt[7], 0, 0};
        set_key(state, digest, 0);
        apply_stream(state, words, 6);
        UNROLL for (u32 i = 0; i < 4; i++) words[i] = in_order(words[i]);
        hash_short(digest, words, 16, 0);
        u64 key = (u64)(in_order(digest[1]) ^ words[5]) << 32 | (in_order(digest[0]) ^ words[4]);
        compare(batch, cursor.pair, key, hits);
    }
}
