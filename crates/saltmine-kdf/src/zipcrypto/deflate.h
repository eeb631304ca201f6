// Tells a deflated stream from noise. The core's `deflate.rs` is its twin. Past the end it reads
// zeros, and its verdict is then that the stream may be sound.
typedef struct {
    const u8 *bytes;
    u32 next, end;
} Bits;

INLINE u32 bit_of(Bits *bits) {
    u32 place = bits->next++;
    return place < bits->end ? bits->bytes[place / 8] >> place % 8 & 1 : 0;
}

INLINE u32 number_of(Bits *bits, u32 count) {
    u32 number = 0;
    ROLLED for (u32 i = 0; i < count; i++) number |= bit_of(bits) << i;
    return number;
}

INLINE u32 code_of(Bits *bits, u32 code, u32 count) {
    ROLLED for (u32 i = 0; i < count; i++) code = code << 1 | bit_of(bits);
    return code;
}

INLINE u32 symbol_of(Bits *bits) {
    u32 code = code_of(bits, 0, 7);
    if (code < 24)
        return 256 + code;
    code = code_of(bits, code, 1);
    bits->next += code >= 200;
    return code >= 192 && code < 200 ? code + 88 : 0;
}

INLINE bool is_sound(Bits *bits) {
    u32 written = 0;
    ROLLED while (bits->next <= bits->end) {
        u32 is_last = bit_of(bits), kind = number_of(bits, 2), sum = 0;
        if (kind == 0) {
            bits->next = (bits->next + 7) / 8 * 8;
            u32 lengths = number_of(bits, 32);
            return ((lengths ^ lengths >> 16) & 0xffff) == 0xffff;
        } else if (kind == 2) {
            ROLLED for (u32 left = (number_of(bits, 14) >> 10) + 4; left > 0; left--) sum +=
                128 >> number_of(bits, 3) & 127;
            return sum == 128;
        } else if (kind == 3) {
            return false;
        }
        ROLLED for (u32 symbol; bits->next <= bits->end && (symbol = symbol_of(bits)) != 256;) {
            if (symbol == 0) {
                written++;
                continue;
            }
            u32 step = symbol - 257, extra = step == 28 || step < 4 ? 0 : step / 4 - 1;
            u32 length = 3 + (step < 4 ? step : (4 + step % 4) << extra) + number_of(bits, extra);
            u32 far = code_of(bits, 0, 5), far_extra = far < 2 ? 0 : far / 2 - 1;
            u32 distance =
                1 + (far < 2 ? far : (2 + far % 2) << far_extra) + number_of(bits, far_extra);
            if (step > 28 || distance > written)
                return false;
            written += step == 28 ? 258 : length;
        }
        if (is_last)
            return bits->next + 40 > bits->end;
    }
    return true;
}

INLINE bool may_be_deflated(const u8 *bytes, u32 count) {
    Bits bits = {bytes, 0, 8 * count};
    return is_sound(&bits) || bits.next > bits.end;
}
