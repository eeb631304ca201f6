// KEY_BYTES of the derived block, from KEY_START on.
INLINE u64 final_key(word *derived, Bytes salt) {
    u64 key = 0;
    UNROLL for (u32 i = 0; i < KEY_BYTES; i++) {
        u32 place = KEY_START + i;
        key |= (u64)byte_in(derived[place / WORD_BYTES], place % WORD_BYTES) << 8 * i;
    }
    return key;
}
