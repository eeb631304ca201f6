// The digest that goes into phpass's first round.
INLINE void start(word *digest, word *password, u32 length, word *salt, u32 salt_length) {
    Hasher hasher;
    begin(&hasher);
    update(&hasher, salt, salt_length);
    update(&hasher, password, length);
    finish(&hasher, digest);
}
