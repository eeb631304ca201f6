// Texts of any length, as bytes in private memory. Each function returns the text's new end.

typedef struct {
    Bytes salt;
    u32 length;
    u8 password[MAX_PASSWORD];
} Inputs;

INLINE void load_inputs(Inputs *inputs, GLOBAL const Batch *batch, Pair pair) {
    Bytes guess = guess_bytes(batch, pair);
    ROLLED for (u32 i = 0; i < guess.length; i++) inputs->password[i] = byte_at(guess, i);
    inputs->length = guess.length;
    inputs->salt = salt_bytes(batch, pair);
}

INLINE u32 put(u8 *text, u32 end, const u8 *more, u32 length) {
    ROLLED for (u32 i = 0; i < length; i++) text[end + i] = more[i];
    return end + length;
}

INLINE u32 put_salt(u8 *text, u32 end, Inputs *inputs, u32 length) {
    ROLLED for (u32 i = 0; i < length; i++) text[end + i] = inputs->salt.head[i];
    return end + length;
}

// The core's `in_cisco` has the same lengths.
INLINE u32 put_for_cisco(u8 *text, u32 start, Inputs *inputs, bool is_asa) {
    u32 room = is_asa ? (inputs->length < 28 ? 4 : 0) : 16 - min(inputs->length, 16U);
    u32 end = put(text, start, inputs->password, inputs->length);
    end = put_salt(text, end, inputs, min(inputs->salt.length, room));
    while (end == start || (end - start) % 16)
        text[end++] = 0;
    return end;
}

INLINE u32 to_hex(u8 *text, u32 start, u32 end) {
    ROLLED for (u32 left = end - start; left > 0; left--) {
        u32 byte = text[start + left - 1], digits = hex_digits(byte << 8 | byte >> 4, 0);
        text[start + 2 * left - 2] = digits, text[start + 2 * left - 1] = digits >> 8;
    }
    return 2 * end - start;
}

INLINE u32 widen(u8 *text, u32 start, u32 end, u32 low) {
    ROLLED for (u32 left = end - start; left > 0; left--) {
        text[start + 2 * left - 2 + low] = text[start + left - 1];
        text[start + 2 * left - 1 - low] = 0;
    }
    return 2 * end - start;
}

INLINE u32 to_other_case(u8 *text, u32 start, u32 end, u32 first) {
    ROLLED for (u32 i = start; i < end; i++) text[i] = recase(text[i], first);
    return end;
}

INLINE u32 fold(u8 *text, u32 start, u32 end) {
    ROLLED for (u32 i = 8; i < end - start; i++) text[start + i % 8] ^= text[start + i];
    return start + 8;
}

INLINE u32 hash_old_mysql(u8 *text, u32 start, u32 end) {
    u32 state[] = {OLD_MYSQL_START};
    ROLLED for (u32 i = start; i < end; i++) old_mysql(state, text[i]);
    UNROLL for (u32 i = 0; i < 8; i++) text[start + i] = state[i / 4] >> (24 - 8 * (i % 4));
    return start + 8;
}

// Makes HMAC's outer and inner key block of a key that fits one.
INLINE u32 key_blocks(u8 *text, u32 start, u32 end, u32 block) {
    ROLLED for (u32 i = start; i < start + block; i++) {
        u32 byte = i < end ? text[i] : 0;
        text[i] = byte ^ 0x5c, text[i + block] = byte ^ 0x36;
    }
    return start + 2 * block;
}
