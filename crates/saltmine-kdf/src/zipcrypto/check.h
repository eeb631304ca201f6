// A thread puts aside the guesses that give its salt's first check byte. It takes those further
// after its walk, when the rest of its warp does too.
#define MOST_ASIDE 24

typedef struct {
    u32 first, second, third;
} Keys;

INLINE u32 crc(Tables tables, u32 sum, u32 byte) {
    return sum >> 8 ^ look_up(tables, 0, sum ^ byte, 0);
}

// Only the lowest byte of `byte` counts.
INLINE Keys stirred(Tables tables, Keys keys, u32 byte) {
    keys.first = crc(tables, keys.first, byte);
    keys.second = scaled_byte(keys.first, 0, 1, keys.second) * 134775813U + 1;
    keys.third = crc(tables, keys.third, keys.second >> 24);
    return keys;
}

INLINE Keys after(Tables tables, Keys keys, GLOBAL const u8 *bytes, u32 count) {
    ROLLED for (u32 i = 0; i < count; i++) keys = stirred(tables, keys, bytes[i]);
    return keys;
}

// The plain text is its lowest byte.
INLINE u32 decrypted(Tables tables, Keys *keys, u32 byte) {
    u32 odd = keys->third | 3, plain = byte ^ odd * (odd - 1) >> 8;
    *keys = stirred(tables, *keys, plain);
    return plain;
}

// The key of the whole digest.
INLINE u64 key_from(Tables tables, Keys keyed, Bytes salt, u32 headers, u32 content) {
    Keys keys = keyed;
    u64 key = 0;
    u32 place = 0, plain = 0;
    ROLLED for (u32 header = 0; header < headers; header++) {
        keys = keyed;
        ROLLED for (u32 i = 0; i < HEADER_BYTES; i++) plain =
            decrypted(tables, &keys, salt.head[place++]);
        key |= (u64)(plain & 255) << 8 * header;
    }
    if (content == STORED) {
        u32 sum = ~0u;
        UNROLL_BY(4)
        for (; place < salt.length; place++)
            sum = crc(tables, sum, decrypted(tables, &keys, salt.head[place]));
        key |= (u64)~sum << 8 * headers;
    } else if (content == DEFLATED) {
        u8 bytes[MOST_DEFLATED];
        u32 noise = keys.first | 1, count = salt.length - place;
        ROLLED for (u32 i = 0; i < count; i++) bytes[i] =
            decrypted(tables, &keys, salt.head[place + i]);
        key |= (u64)(may_be_deflated(bytes, count) ? 0 : noise) << 8 * headers;
    }
    return key;
}

KERNEL check(GLOBAL const Batch *batch, Walk walk, GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    Tables tables = shared_tables(shared);
    Cursor cursor = cursor_of(batch, walk);
    Bytes salt = salt_bytes(batch, cursor.pair);
    GLOBAL const Salt *own = salt_of(batch, cursor.pair);
    GLOBAL const u64 *targets = (GLOBAL const u64 *)at_offset(batch, own->keys);
    if (own->key_count == 0)
        return;
    // With more than two targets, every guess goes further.
    u32 one = targets[0], other = targets[own->key_count - 1], care = own->key_count <= 2 ? 255 : 0;
    u32 header[HEADER_BYTES], aside[MOST_ASIDE][4];
    UNROLL for (u32 i = 0; i < HEADER_BYTES; i++) header[i] = salt.head[i];
    const Keys unkeyed = {0x12345678, 0x23456789, 0x34567890};
    Keys headed = unkeyed;
    ROLLED while (cursor.next < cursor.end) {
        u32 count = 0;
        ROLLED while (count < MOST_ASIDE && next_guess(&cursor, batch, walk)) {
            Bytes guess = cursor.guess;
            if (cursor.has_new_head)
                headed = after(tables, unkeyed, guess.head, guess.head_length);
            Keys keyed = after(tables, headed, guess.tail, guess.length - guess.head_length),
                 keys = keyed;
            u32 plain = 0;
            UNROLL for (u32 i = 0; i < HEADER_BYTES; i++) plain =
                decrypted(tables, &keys, header[i]);
            if (((plain ^ one) & care) == 0 || ((plain ^ other) & care) == 0) {
                u32 *kept = aside[count++];
                kept[0] = keyed.first, kept[1] = keyed.second, kept[2] = keyed.third,
                kept[3] = cursor.pair.guess;
            }
        }
        ROLLED for (u32 i = 0; i < count; i++) {
            Keys keyed = {aside[i][0], aside[i][1], aside[i][2]};
            Pair pair = {cursor.pair.salt, aside[i][3]};
            compare(batch, pair, key_from(tables, keyed, salt, own->detail >> 8, own->detail & 255),
                    hits);
        }
    }
}
