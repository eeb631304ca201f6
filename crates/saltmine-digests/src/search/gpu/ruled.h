// A thread takes one word through some rules, in shared memory as long as the text fits there.

#define KEPT_WORDS 8

// Starts again from the word.
OUTLINED void try_far(Attempt attempt, u32 index, GLOBAL const u32 *code, u32 rule) {
    Pair pair = {0, index};
    u32 words[FAR_WORDS];
    u32 length = spell_far(guess_bytes(attempt.batch, pair), code, rule, (u8 *)words);
    if (length != REJECTED)
        try_long(attempt, (u8 *)words, length);
}

KERNEL try_rules(GLOBAL const Batch *batch, GLOBAL const u32 *code, Share share,
                 GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    u32 thread = share.first + thread_index();
    if (thread >= share.end)
        return;
    Pair pair = {0, thread % share.words};
    Bytes original = guess_bytes(batch, pair);
    SHARED u8 *text = NEAR_TEXT(shared);
    SHARED u32 *stored = (SHARED u32 *)text;
    u32 kept[KEPT_WORDS];
    ROLLED for (u32 i = 0; i < min(original.length, 4U * KEPT_WORDS); i++) text[i] =
        byte_at(original, i);
    UNROLL for (u32 i = 0; i < KEPT_WORDS; i++) kept[i] = stored[i];

    u32 first = thread / share.words * share.slice, end = min(first + share.slice, share.rules);
    ROLLED for (u32 rule = first; rule < end; rule++) {
        UNROLL for (u32 i = 0; i < KEPT_WORDS / 2; i++) stored[i] = kept[i];
        u32 length = original.length;
        if (length > 2 * KEPT_WORDS)
            UNROLL for (u32 i = KEPT_WORDS / 2; i < KEPT_WORDS; i++) stored[i] = kept[i];
        length = length > 4 * KEPT_WORDS
                     ? UNFINISHED
                     : apply_near(code + code[rule], code + code[rule + 1], text, length);
        ROLLED for (u32 salt = 0; length != REJECTED && salt < share.salts; salt++) {
            Attempt attempt = {batch, hits, (u64)pair.guess << 32 | rule, salt};
            if (length == UNFINISHED || !try_short(attempt, text, length))
                try_far(attempt, pair.guess, code, rule);
        }
    }
}
