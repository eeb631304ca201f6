// A step is a round, and the last step also all those that the password asks for after it.
typedef struct {
    u32 digest[16], digest_bytes, password_bytes, user_bytes, unused;
    u8 password[128], user[48];
} State;

// Those of SHA-256, SHA-384 and SHA-512.
CONSTANT u64 first_states[24] = {FIRST_STATES};

// Encrypts 64 times `unit`, and leaves the digest of that in `digest`. The unit has `length` bytes,
// and then its first 20 again. Returns the last encrypted byte.
INLINE u32 one_round(Tables tables, u32 *digest, u32 *digest_bytes, const u32 *unit, u32 length) {
    u32 keys[ROUND_KEY_WORDS(4)], last[4], words[16], earlier[16], place = 0, choice = 0;
    u64 state[8];
    UNROLL for (u32 i = 0; i < 4; i++) keys[i] = digest[i], last[i] = digest[4 + i];
    expand_key(tables, keys, 4);
    // The text has `length` pieces of 64 bytes, and the padding one or two.
    ROLLED for (u32 piece = 0, pieces = length + 1; piece < pieces; piece++) {
        ROLLED for (u32 block = 0; block < 4 && piece < length; block++) {
            UNROLL for (u32 i = 0; i < 4; i++) last[i] ^= pick_from_two(
                unit[place / 4 + i], unit[place / 4 + i + 1], 0x3210 + 0x1111 * (place % 4));
            place = place + 16 < length ? place + 16 : place + 16 - length;
            encrypt_block(tables, keys, 4, last);
            UNROLL for (u32 i = 0; i < 16; i++) words[i] =
                i < 12 ? words[(i + 4) % 16] : swapped(last[i % 4]);
        }
        if (piece == 0) {
            // Each power of 256 leaves 1 when divided by 3.
            choice = ((u64)words[0] + words[1] + words[2] + words[3]) % 3;
            pieces += choice > 0 && length % 2 == 0;
            UNROLL for (u32 i = 0; i < 8; i++) state[i] = first_states[8 * choice + i];
        }
        if (piece >= length) {
            UNROLL for (u32 i = 0; i < 16; i++) words[i] = 0;
            words[0] = piece == length ? 0x80000000 : 0;
            words[15] = piece + 1 == pieces ? 512 * length : 0;
        }
        if (choice == 0) {
            u32 narrow[8];
            UNROLL for (u32 i = 0; i < 8; i++) narrow[i] = state[i];
            compress_narrow(narrow, words);
            UNROLL for (u32 i = 0; i < 8; i++) state[i] = narrow[i];
        } else if (piece % 2 == 1) {
            u64 wide[16];
            UNROLL for (u32 i = 0; i < 8; i++) {
                wide[i] = (u64)earlier[2 * i] << 32 | earlier[2 * i + 1];
                wide[8 + i] = (u64)words[2 * i] << 32 | words[2 * i + 1];
            }
            compress_wide(state, wide);
        }
        UNROLL for (u32 i = 0; i < 16; i++) earlier[i] = words[i];
    }
    UNROLL for (u32 i = 0; i < 16; i++) digest[i] =
        swapped(choice == 0 ? state[i % 8] : state[i / 2] >> (i % 2 ? 0 : 32));
    *digest_bytes = 32 + 16 * choice;
    return last[3] >> 24;
}

KERNEL advance(GLOBAL u32 *states, GLOBAL const u32 *constants, u32 lanes, u32 first, u32 end) {
    DECLARE_SHARED(shared);
    Tables tables = shared_tables(shared);
    if (thread_index() >= lanes)
        return;
    GLOBAL State *own = (GLOBAL State *)states + thread_index();
    u32 digest[16], digest_bytes = own->digest_bytes, unit[(128 + 64 + 48 + 24) / 4];
    u32 password_bytes = own->password_bytes, user_bytes = own->user_bytes;
    u8 *bytes = (u8 *)unit;
    load_words(digest, own->digest, 16);
    ROLLED for (u32 i = 0; i < password_bytes; i++) bytes[i] = own->password[i];
    ROLLED for (u32 round = first + 1;; round++) {
        u32 length = password_bytes + digest_bytes;
        UNROLL for (u32 i = 0; i < 64; i++) bytes[password_bytes + i] =
            digest[i / 4] >> 8 * (i % 4);
        ROLLED for (u32 i = 0; i < user_bytes; i++) bytes[length++] = own->user[i];
        ROLLED for (u32 i = 0; i < 20; i++) bytes[length + i] = bytes[i];
        u32 last = one_round(tables, digest, &digest_bytes, unit, length);
        if (round < LEAST_ROUNDS ? round == end : last + 32 <= round)
            break;
    }
    UNROLL for (u32 i = 0; i < 16; i++) own->digest[i] = digest[i];
    own->digest_bytes = digest_bytes;
}
