// The start of the hash of the derived block and the salt without its label.
INLINE u64 final_key(word *derived, Bytes salt) {
    word own[WORDS(OWN_SALT)];
    Hasher hasher;
    salt.length = OWN_SALT;
    load_text(own, salt);
    begin(&hasher);
    update(&hasher, derived, DIGEST_BYTES);
    update(&hasher, own, OWN_SALT);
    finish(&hasher, derived);
    return key_of(derived);
}
