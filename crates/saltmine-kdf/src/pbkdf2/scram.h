// The start of the stored key, which is the hash of the client key.
INLINE u64 final_key(word *derived) {
    // "Client Key"
    const word label[] = {0x436c6965, 0x6e74204b, 0x65790000};
    word key[DIGEST_WORDS];
    Hasher hasher;
    begin_keyed(&hasher, derived, DIGEST_BYTES, INNER_PAD);
    update(&hasher, label, 10);
    finish_keyed(&hasher, derived, DIGEST_BYTES, key);
    update(&hasher, key, DIGEST_BYTES);
    finish(&hasher, key);
    return key_of(key);
}
