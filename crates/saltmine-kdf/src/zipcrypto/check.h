// The check bytes of a salt's headers, under each guess. A group takes neighbouring pairs by turns.

CONSTANT u32 crc_words[256] = {CRC_WORDS};

typedef struct {
    u32 first, second, third;
} Keys;

// `table` is this thread's copy, whose entries lie COPIES apart.
INLINE u32 crc(SHARED const u32 *table, u32 sum, u32 byte) {
    return sum >> 8 ^ table[((sum ^ byte) & 255) * COPIES];
}

INLINE Keys stirred(SHARED const u32 *table, Keys keys, u32 byte) {
    keys.first = crc(table, keys.first, byte);
    keys.second = (keys.second + (keys.first & 255)) * 134775813U + 1;
    keys.third = crc(table, keys.third, keys.second >> 24);
    return keys;
}

INLINE u32 decrypted(Keys keys, u32 byte) {
    u32 odd_or_even = keys.third | 2;
    return (byte ^ odd_or_even * (odd_or_even ^ 1) >> 8) & 255;
}

// A salt is aligned, so its headers are read as words.
INLINE u32 check_byte(SHARED const u32 *table, Keys keys, GLOBAL const u32 *header) {
    u32 plain = 0;
    UNROLL for (u32 i = 0; i < HEADER_BYTES; i++) {
        plain = decrypted(keys, header[i / 4] >> 8 * (i % 4));
        keys = stirred(table, keys, plain);
    }
    return plain;
}

KERNEL zip_check(GLOBAL const Batch *batch, Lanes lanes, GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    SHARED u32 *tables = (SHARED u32 *)shared;
    for (u32 i = index_in_group(); i < 256 * COPIES; i += GROUP)
        tables[i] = crc_words[i / COPIES];
    sync_group();

    SHARED const u32 *table = tables + index_in_group() % COPIES;
    u32 first = group_index() * GROUP * PAIRS_PER_THREAD;
    u32 end = min(first + GROUP * PAIRS_PER_THREAD, lanes.count);
    ROLLED for (u32 lane = first + index_in_group(); lane < end; lane += GROUP) {
        Pair pair = pair_of(batch, lanes, lane);
        Bytes guess = guess_bytes(batch, pair), salt = salt_bytes(batch, pair);
        Keys keys = {0x12345678, 0x23456789, 0x34567890};
        for (u32 i = 0; i < guess.length; i++)
            keys = stirred(table, keys, byte_at(guess, i));
        u64 key = 0;
        ROLLED for (u32 i = 0; i < salt.length / HEADER_BYTES; i++) {
            GLOBAL const u32 *header = (GLOBAL const u32 *)(salt.head + i * HEADER_BYTES);
            key |= (u64)check_byte(table, keys, header) << 8 * i;
        }
        compare(batch, pair, key, hits);
    }
}
