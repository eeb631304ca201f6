// A thread makes its 32 keys from one word and some rules, and tries them on every salt.

// Fills the halves of the keys, and returns the slices that have one. LM takes two from a guess.
OUTLINED u32 spell_keys(Bytes original, GLOBAL const u32 *code, u32 first, u32 end, u32 *low,
                        u32 *high) {
    u32 words[FAR_WORDS], filled = 0;
    u8 *text = (u8 *)words;
    ROLLED for (u32 rule = first; rule < end; rule++) {
        u32 length = spell_far(original, code, rule, text);
        UNROLL for (u32 part = 0; part < KEYS_A_GUESS; part++) {
            u32 start = KEY_BYTES * part, place = KEYS_A_GUESS * (rule - first) + part;
            u64 key = 0;
            UNROLL for (u32 i = 0; i < KEY_BYTES; i++) {
                u32 byte = start + i < length ? text[start + i] : 0;
                key |= (u64)(KEYS_A_GUESS > 1 && byte - 'a' < 26 ? byte ^ 32 : byte) << 8 * i;
            }
            low[place] = (u32)key;
            high[place] = (u32)(key >> 32);
            filled |= (u32)(length != REJECTED && (part == 0 || length > start)) << place;
        }
    }
    return filled;
}

KERNEL try_rules(GLOBAL const Batch *batch, GLOBAL const u32 *code, Share share,
                 GLOBAL Hits *hits) {
    u32 thread = share.first + thread_index();
    if (thread >= share.end)
        return;
    Pair pair = {0, thread % share.words};
    u32 first = thread / share.words * share.slice, end = min(first + share.slice, share.rules);
    u32 low[32] = {0}, high[32] = {0};
    u32 filled = spell_keys(guess_bytes(batch, pair), code, first, end, low, high);
    Slices slices;
    load_slices(slices.password, low);
    load_slices(slices.password + 32, high);
    // A tripcode's key gives its salt. One that is not ASCII is handed back to the host.
    u32 handed_back = 0;
    if (IS_TRIPCODE) {
        ROLLED for (u32 i = 0; i < 32; i++) {
            handed_back |= (u32)(((low[i] | high[i]) & 0x80808080) != 0) << i;
            low[i] = tripcode_salt(low[i]);
        }
        load_slices(slices.salt, low);
    }
    ROLLED for (; pair.salt < share.salts; pair.salt++) {
        GLOBAL const Salt *salt = salt_of(batch, pair);
        if (!IS_TRIPCODE)
            UNROLL for (u32 i = 0; i < 32; i++) slices.salt[i] = every(salt->detail, i);
        load_first_block(&slices);
        encrypt(&slices, CRYPT_ENCRYPTIONS);
        finish(&slices, low, high);
        ROLLED for (u32 i = 0; i < 32; i++) {
            if (filled >> i & 1 &&
                (handed_back >> i & 1 || is_wanted(batch, salt, low[i], high[i])))
                report(hits, pair.salt, (u64)pair.guess << 32 | (first + i / KEYS_A_GUESS));
        }
    }
}
