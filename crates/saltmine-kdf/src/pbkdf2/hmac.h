// HMAC, as in RFC 2104.

#define INNER_PAD ((word)0x3636363636363636UL)
#define OUTER_PAD ((word)0x5c5c5c5c5c5c5c5cUL)

// Begins a message with a key of up to one block.
OUTLINED void begin_keyed(Hasher *hasher, const word *key, u32 length, word pad) {
    word block[16];
    for (u32 i = 0; i < 16; i++)
        block[i] = pad ^ (i < WORDS(length) ? cut(key[i], length - i * WORD_BYTES) : 0);
    begin(hasher);
    update(hasher, block, BLOCK_BYTES);
}

// Ends a message that was begun with the inner pad. `mac` must be apart from `key`.
INLINE void finish_keyed(Hasher *hasher, const word *key, u32 length, word *mac) {
    finish(hasher, mac);
    begin_keyed(hasher, key, length, OUTER_PAD);
    update(hasher, mac, DIGEST_BYTES);
    finish(hasher, mac);
}
