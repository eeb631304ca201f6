// The digest that goes into sha-crypt's first round. Password and salt become sequences P and S.
INLINE void start(word *digest, word *password, u32 length, word *salt, u32 salt_length) {
    word other[DIGEST_WORDS];
    Hasher hasher;
    begin(&hasher);

    // Steps 1 to 12: digest A, by way of digest B.
    update(&hasher, password, length);
    update(&hasher, salt, salt_length);
    update(&hasher, password, length);
    finish(&hasher, other);
    update(&hasher, password, length);
    update(&hasher, salt, salt_length);
    update_cycled(&hasher, other, length);
    for (u32 bits = length; bits > 0; bits >>= 1)
        update(&hasher, bits & 1 ? other : password, bits & 1 ? DIGEST_BYTES : length);
    finish(&hasher, digest);

    // Steps 13 to 16: sequence P.
    for (u32 i = 0; i < length; i++)
        update(&hasher, password, length);
    finish(&hasher, other);
    for (u32 i = 0; i < WORDS(length); i++)
        password[i] = other[i % DIGEST_WORDS];

    // Steps 17 to 20: sequence S.
    for (u32 repeats = 16 + byte_in(digest[0], 0); repeats > 0; repeats--)
        update(&hasher, salt, salt_length);
    finish(&hasher, other);
    for (u32 i = 0; i < WORDS(salt_length); i++)
        salt[i] = other[i];
}
