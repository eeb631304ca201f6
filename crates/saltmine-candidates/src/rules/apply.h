// The twin of apply.rs for kernels, which define NAMED, SPACE and ROOM.

#define LONGEST 255
#define FOUND_PLACE 255

// Leaves out a step that would make the word too long, and gives up where it would not fit.
#define NEED(more)                                                                                 \
    if (length + (more) > LONGEST)                                                                 \
        break;                                                                                     \
    if (length + (more) > ROOM)                                                                    \
    return UNFINISHED
#define REJECT_UNLESS(condition)                                                                   \
    if (!(condition))                                                                              \
        return REJECTED;                                                                           \
    break
#define EACH(i, count) ROLLED for (u32 i = 0; i < (count); i++)
// 0x20 in each byte of x that is one of the 26 letters from `first` on.
#define CASE_BITS(x, first)                                                                        \
    ((((x)&0x7f7f7f7fU) + 0x01010101U * (128 - (first)) &                                          \
      ~(((x)&0x7f7f7f7fU) + 0x01010101U * (128 - 26 - (first))) & ~(x)&0x80808080U) >>             \
     2)
#define TOGGLE(place) place ^= ((u32)(place) | 32) - 'a' < 26 ? 32 : 0

// Flips the case of each letter from `first` on, four at a time. With `fold` that is any letter.
INLINE void NAMED(flip)(SPACE u8 *text, u32 length, u32 first, u32 fold) {
    SPACE u32 *words = (SPACE u32 *)text;
    EACH(i, (length + 3) / 4) words[i] ^= CASE_BITS(words[i] | fold, first);
}

// Each returns the new length.
INLINE u32 NAMED(open)(SPACE u8 *text, u32 length, u32 at, u32 count) {
    ROLLED for (u32 i = length; i > at; i--) text[i - 1 + count] = text[i - 1];
    return length + count;
}

INLINE u32 NAMED(close)(SPACE u8 *text, u32 length, u32 at, u32 count) {
    ROLLED for (u32 i = at + count; i < length; i++) text[i - count] = text[i];
    return length - count;
}

INLINE void NAMED(swap)(SPACE u8 *text, u32 a, u32 b) {
    u8 kept = text[a];
    text[a] = text[b];
    text[b] = kept;
}

// Where x stands for the time after `skipped`, or else `length`.
INLINE u32 NAMED(find)(SPACE const u8 *text, u32 length, u32 x, u32 skipped) {
    EACH(i, length) if (text[i] == x && skipped-- == 0) return i;
    return length;
}

INLINE u32 NAMED(apply)(GLOBAL const u32 *step, GLOBAL const u32 *end, SPACE u8 *text, u32 length) {
    u8 memory[ROOM > LONGEST ? ROOM : 1];
    bool has_memory = ROOM > LONGEST;
    u32 found = FOUND_PLACE, remembered = 0;
    ROLLED for (; step < end; step++) {
        u32 code = *step, function = code & 255, x = code >> 16 & 255;
        // By far the commonest, and so spared the switch.
        if (function == '$' && length < min(ROOM, LONGEST)) {
            text[length++] = x;
            continue;
        }
        u32 y = code >> 24, n = code >> 8 & 255, m = x == FOUND_PLACE ? found : x, kept;
        n = n == FOUND_PLACE ? found : n;
        switch (function) {
        case '<':
            REJECT_UNLESS(length <= n);
        case '>':
            REJECT_UNLESS(length >= n);
        case '_':
            REJECT_UNLESS(length == n);
        case '!':
            REJECT_UNLESS(NAMED(find)(text, length, x, 0) == length);
        case '(':
        case '=':
            REJECT_UNLESS(n < length && text[n] == x);
        case ')':
            REJECT_UNLESS(length > 0 && text[length - 1] == x);
        case '%':
        case '/':
            if (function == '%' && n == 0)
                break;
            found = NAMED(find)(text, length, x, n > 0 ? n - 1 : 0);
            REJECT_UNLESS(found < length);

        case 'M':
            if (!has_memory)
                return UNFINISHED;
            EACH(i, length) memory[i] = text[i];
            remembered = length;
            break;
        case 'Q':
            kept = length == remembered;
            EACH(i, has_memory ? remembered : 0) kept &= memory[i] == text[i];
            REJECT_UNLESS(!kept);
        case '4':
        case '6':
        case 'X':
            m = function == 'X' ? m : remembered;
            y = function == '4' ? length : y == FOUND_PLACE ? found : y;
            if (!has_memory || m == 0 || n + m > remembered || y > length || length + m > LONGEST)
                return REJECTED;
            length = NAMED(open)(text, length, y, m);
            EACH(i, m) text[y + i] = memory[n + i];
            break;

        case '$':
            NEED(1);
            break;
        case '^':
        case 'i':
            NEED(1);
            if (n <= length) {
                length = NAMED(open)(text, length, n, 1);
                text[n] = x;
            }
            break;

        case 'l':
            NAMED(flip)(text, length, 'A', 0);
            break;
        case 'u':
            NAMED(flip)(text, length, 'a', 0);
            break;
        case 't':
            NAMED(flip)(text, length, 'a', 0x20202020);
            break;
        case 'c':
        case 'C':
            NAMED(flip)(text, length, function == 'c' ? 'A' : 'a', 0);
            TOGGLE(text[0]);
            break;
        case 'E':
        case 'e':
            NAMED(flip)(text, length, 'A', 0);
            kept = 1;
            EACH(i, length) {
                u32 byte = text[i];
                if (kept)
                    TOGGLE(text[i]);
                kept = byte == (function == 'E' ? ' ' : x);
            }
            break;
        case '3':
        case 'T':
            n = function == '3' ? NAMED(find)(text, length, x, n) + 1 : n;
            if (n < length)
                TOGGLE(text[n]);
            break;

        case 'r':
            EACH(i, length / 2) NAMED(swap)(text, i, length - 1 - i);
            break;
        case '{':
            kept = text[0];
            if (length > 0)
                text[NAMED(close)(text, length, 0, 1)] = kept;
            break;
        case '}':
            if (length > 0) {
                kept = text[length - 1];
                NAMED(open)(text, length - 1, 0, 1);
                text[0] = kept;
            }
            break;
        case 'k':
        case 'K':
        case '*':
            n = function == 'K' ? length - 2 : n;
            m = function == '*' ? m : n + 1;
            if (n < length && m < length)
                NAMED(swap)(text, n, m);
            break;
        case 's':
            EACH(i, length) if (text[i] == x) text[i] = y;
            break;
        case '@':
            kept = 0;
            EACH(i, length) if (text[i] != x) text[kept++] = text[i];
            length = kept;
            break;
        case ']':
            length -= length > 0;
            break;
        case '\'':
            length = min(length, n);
            break;
        case '[':
        case 'D':
        case 'O':
            m = function == 'O' ? m : 1;
            if (n + m <= length)
                length = NAMED(close)(text, length, n, m);
            break;
        case 'x':
            if (n < length && n + m <= length)
                length = NAMED(close)(text, n + m, 0, n);
            break;

        case 'd':
        case 'p':
            n = function == 'd' ? length : n * length;
            NEED(n);
            EACH(i, n) text[length + i] = text[i];
            length += n;
            break;
        case 'f':
            NEED(length);
            EACH(i, length) text[length + i] = text[length - 1 - i];
            length *= 2;
            break;
        case 'q':
            NEED(length);
            ROLLED for (u32 i = length; i > 0; i--) text[2 * i - 1] = text[2 * i - 2] = text[i - 1];
            length *= 2;
            break;
        case 'z':
        case 'y':
            NEED(n);
            if (length >= (function == 'y' ? n : 1)) {
                length = NAMED(open)(text, length, 0, n);
                EACH(i, n) text[i] = text[function == 'y' ? n + i : n];
            }
            break;
        case 'Z':
        case 'Y':
            NEED(n);
            if (length >= (function == 'Y' ? n : 1)) {
                EACH(i, n) text[length + i] = text[function == 'Y' ? length - n + i : length - 1];
                length += n;
            }
            break;

        case 'o':
            if (n < length)
                text[n] = x;
            break;
        case 'L':
            if (n < length)
                text[n] <<= 1;
            break;
        case 'R':
            if (n < length)
                text[n] >>= 1;
            break;
        case '+':
            if (n < length)
                text[n]++;
            break;
        case '-':
            if (n < length)
                text[n]--;
            break;
        case '.':
            if (n + 1 < length)
                text[n] = text[n + 1];
            break;
        case ',':
            if (n > 0 && n < length)
                text[n] = text[n - 1];
            break;
        }
    }
    return length;
}
