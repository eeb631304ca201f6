// The kernels before and after SMix. Keys and messages are SHA-256's big-endian words.

// A hash's input. The message is its salt and a counter of zero, padded as HMAC's inner hash needs.
typedef struct {
    u32 key[16], counter_at, blocks, message[1];
} Record;

INLINE u32 swap_bytes(u32 x) { return rotl_u32(x & 0xff00ff00, 8) | rotl_u32(x & 0x00ff00ff, 24); }

// Where word `i` of a lane is stored.
INLINE u32 place_of(u32 i) { return (i & ~15) + 13 * i % 16; }

// The program's one copy of the compression function.
OUTLINED void absorb(u32 *state, const u32 *block) { compress(state, block); }

INLINE void begin_hmac(u32 *state, const u32 *key, u32 pad) {
    u32 block[16];
    UNROLL for (u32 i = 0; i < 16; i++) block[i] = key[i] ^ pad;
    reset(state);
    absorb(state, block);
}

// Ends a message of one whole block, or more, and then `words` words.
INLINE void absorb_last(u32 *state, const u32 *last, u32 words, u32 earlier_words) {
    u32 block[16];
    UNROLL for (u32 i = 0; i < 15; i++) block[i] = i < words    ? last[i]
                                                   : i == words ? 0x80000000
                                                                : 0;
    block[15] = 32 * (earlier_words + words);
    absorb(state, block);
}

#define INNER 0x36363636
#define OUTER 0x5c5c5c5c

INLINE void end_hmac(u32 *mac, const u32 *key, const u32 *inner) {
    begin_hmac(mac, key, OUTER);
    absorb_last(mac, inner, 8, 16);
}

INLINE void load_words(u32 *words, GLOBAL const u32 *from) {
    UNROLL for (u32 i = 0; i < 16; i++) words[i] = from[i];
}

INLINE void load_part(u32 *words, GLOBAL const u32 *part) {
    UNROLL for (u32 i = 0; i < 16; i++) words[i] = swap_bytes(part[place_of(i)]);
}

// PBKDF2 into the lanes, with a thread for each 32 bytes.
KERNEL smix_spread(Wave wave, ARENA_PARAMETERS, GLOBAL const u32 *records) {
    u32 pieces = 4 * wave.r * wave.p, hash = thread_index() / pieces,
        piece = thread_index() % pieces;
    if (hash >= wave.count)
        return;
    GLOBAL const Record *record = (GLOBAL const Record *)(records + hash * wave.record_words);
    u32 key[16], block[16], inner[8], mac[8];
    load_words(key, record->key);
    begin_hmac(inner, key, INNER);
    u32 counter_word = record->counter_at / 4;
    u64 counter = (u64)(piece + 1) << (32 - record->counter_at % 4 * 8);
    ROLLED for (u32 first = 0; first < 16 * record->blocks; first += 16) {
        load_words(block, record->message + first);
        UNROLL for (u32 i = 0; i < 16; i++) block[i] |=
            first + i == counter_word       ? (u32)(counter >> 32)
            : first + i == counter_word + 1 ? (u32)counter
                                            : 0;
        absorb(inner, block);
    }
    end_hmac(mac, key, inner);

    GLOBAL u32 *slot = (GLOBAL u32 *)SLOT(hash);
    UNROLL for (u32 i = 0; i < 8; i++) slot[4 * LANES_AT + place_of(8 * piece + i)] =
        swap_bytes(mac[i]);
    if (piece == 0)
        UNROLL for (u32 i = 0; i < 16; i++) slot[i] = wave.flavour == PLAIN_SCRYPT ? key[i]
                                                      : i < 8                      ? mac[i]
                                                                                   : 0;
}

// A thread makes one lane's S-boxes: the array of a small scrypt on its first 128 bytes.
KERNEL smix_seed(Wave wave, ARENA_PARAMETERS) {
    u32 hash = thread_index() / wave.p, lane = thread_index() % wave.p;
    if (hash >= wave.count)
        return;
    GLOBAL Cell *slot = SLOT(hash), *boxes = boxes_in(slot, wave, lane);
    GLOBAL u32 *words = (GLOBAL u32 *)lane_in(slot, wave, lane);
    u32 x[16], y[16];
    load_words(x, words);
    load_words(y, words + 16);
    ROLLED for (u32 part = 0; part < BOX_CELLS / 4; part++) {
        UNROLL for (u32 i = 0; i < 4; i++) boxes[4 * part + i] =
            CELL(x[4 * i], x[4 * i + 1], x[4 * i + 2], x[4 * i + 3]);
        UNROLL for (u32 i = 0; i < 16; i++) {
            u32 later = y[i];
            y[i] ^= x[i];
            x[i] = later;
        }
        salsa(y, 8);
    }
    UNROLL for (u32 i = 0; i < 16; i++) words[i] = x[i], words[16 + i] = y[i];
    if (lane > 0)
        return;

    u32 inner[8], mac[8];
    load_part(x, words + 32 * wave.r - 16);
    load_words(y, (GLOBAL u32 *)slot);
    begin_hmac(inner, x, INNER);
    absorb_last(inner, y, 8, 16);
    end_hmac(mac, x, inner);
    UNROLL for (u32 i = 0; i < 8; i++)((GLOBAL u32 *)slot)[i] = mac[i];
}

// PBKDF2 of the lanes into 32 bytes, with a thread for each hash.
KERNEL smix_gather(Wave wave, ARENA_PARAMETERS, GLOBAL u32 *keys) {
    u32 hash = thread_index(), words = 32 * wave.r * wave.p;
    if (hash >= wave.count)
        return;
    GLOBAL const u32 *slot = (GLOBAL const u32 *)SLOT(hash);
    u32 key[16], block[16], inner[8], mac[8];
    load_words(key, slot);
    begin_hmac(inner, key, INNER);
    ROLLED for (u32 first = 0; first < words; first += 16) {
        load_part(block, slot + 4 * LANES_AT + first);
        absorb(inner, block);
    }
    block[0] = 1;
    absorb_last(inner, block, 1, 16 + words);
    end_hmac(mac, key, inner);
    UNROLL for (u32 i = 0; i < 8; i++) keys[8 * hash + i] = swap_bytes(mac[i]);
}
