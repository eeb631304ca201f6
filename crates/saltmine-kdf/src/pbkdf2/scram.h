// The start of the server key, or of the stored key, which is the hash of the client key.
INLINE u64 final_key(word *derived, Bytes salt) {
    // "Server Key" or "Client Key"
    const word label[] = {IS_SERVER_KEY ? 0x53657276 : 0x436c6965,
                          IS_SERVER_KEY ? 0x6572204b : 0x6e74204b, 0x65790000};
    word key[DIGEST_WORDS];
    Hasher hasher;
    begin_keyed(&hasher, derived, DIGEST_BYTES, INNER_PAD);
    update(&hasher, label, 10);
    finish_keyed(&hasher, derived, DIGEST_BYTES, key);
    if (IS_SERVER_KEY)
        return key_of(key);
    update(&hasher, key, DIGEST_BYTES);
    finish(&hasher, key);
    return key_of(key);
}
