// The digest that goes into md5crypt's first round. Password and salt go in as they are.
INLINE void start(word *digest, word *password, u32 length, word *salt, u32 salt_length) {
    const word prefix[] = {PREFIX_WORDS}, zero = 0;
    Hasher hasher;
    begin(&hasher);
    update(&hasher, password, length);
    update(&hasher, salt, salt_length);
    update(&hasher, password, length);
    finish(&hasher, digest);

    update(&hasher, password, length);
    update(&hasher, prefix, PREFIX_LENGTH);
    update(&hasher, salt, salt_length);
    update_cycled(&hasher, digest, length);
    for (u32 bits = length; bits > 0; bits >>= 1)
        update(&hasher, bits & 1 ? &zero : password, 1);
    finish(&hasher, digest);
}
