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

    // Steps 17 to 20: sequence S. Its salts go in 16 at a time, which is a whole number of words.
    word salts[WORDS(16 * SALT_ROOM) + 2];
    ROLLED for (u32 i = 0; i < 16; i++) append(salts, i * salt_length, salt, salt_length);
    u32 repeats = 16 + byte_in(digest[0], 0);
    ROLLED for (u32 done = 0; done < 16 + 256; done += 16)
        update(&hasher, salts, (min(repeats, done + 16) - min(repeats, done)) * salt_length);
    finish(&hasher, other);
    for (u32 i = 0; i < WORDS(salt_length); i++)
        salt[i] = other[i];
}
