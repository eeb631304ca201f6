// A thread does one link, from the digests of its password and its salt.
CONSTANT u32 text[8] = {TEXT_WORDS};

// The first key schedule, whose salt has 16 words.
INLINE void expand_salted(Cipher *cipher, SHARED Cell *shared, u32 place, GLOBAL const u32 *salt) {
    cipher->left = cipher->right = 0;
    ROLLED for (u32 i = 0; i < 18 + 4 * 256; i += 2) {
        u32 words[2] = {salt[i % 16], salt[i % 16 + 1]};
        next_block(cipher, shared, words);
        UNROLL for (u32 j = 0; j < 18; j += 2) {
            if (i == j)
                cipher->subkeys[j] = cipher->left, cipher->subkeys[j + 1] = cipher->right;
        }
        if (i >= 18) {
            u32 at = box_at((i - 18) / 256, place) + (i - 18) % 256 * ENTRY_STRIDE;
            ENTRY(u32, at) = cipher->left, ENTRY(u32, at + ENTRY_STRIDE) = cipher->right;
        }
    }
}

KERNEL bcrypt_link(GLOBAL const u32 *links, GLOBAL u32 *results, u32 count) {
    DECLARE_SHARED(shared);
    u32 place = hash_at(index_in_group() % 32), link = group_index() * HASHES + place;
    if (place >= HASHES || link >= count)
        return;
    GLOBAL const u32 *key = links + 32 * link;
    const u32 no_salt[4] = {0, 0, 0, 0};
    Cipher cipher;
    load_cipher(&cipher, shared, place, true, links, 0);
    UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^= key[i % 16];
    expand_salted(&cipher, shared, place, key + 16);
    ROLLED for (u32 step = 0; step < 128; step++) {
        UNROLL for (u32 i = 0; i < 18; i++) cipher.subkeys[i] ^= key[(step % 2 ? 0 : 16) + i % 16];
        expand(&cipher, shared, place, no_salt);
    }
    ROLLED for (u32 i = 0; i < 8; i += 2) {
        cipher.left = text[i], cipher.right = text[i + 1];
        ROLLED for (u32 round = 0; round < 64; round++) encrypt(&cipher, shared);
        results[8 * link + i] = cipher.left, results[8 * link + i + 1] = cipher.right;
    }
}
