// A thread takes one word through some rules, and each guess to every salt.
KERNEL try_rules(GLOBAL const Batch *batch, GLOBAL const u32 *code, Share share,
                 GLOBAL Hits *hits) {
    u32 thread = share.first + thread_index();
    if (thread >= share.end)
        return;
    Pair pair = {0, thread % share.words};
    Bytes original = guess_bytes(batch, pair);
    Inputs inputs;
    u32 first = thread / share.words * share.slice, end = min(first + share.slice, share.rules);
    ROLLED for (u32 rule = first; rule < end; rule++) {
        inputs.length = spell_far(original, code, rule, inputs.password);
        ROLLED for (pair.salt = 0; inputs.length != REJECTED && pair.salt < share.salts;
                    pair.salt++) {
            u32 value[VALUE_WORDS];
            inputs.salt = salt_bytes(batch, pair);
            evaluate(value, &inputs, 0);
            GLOBAL const Salt *salt = salt_of(batch, pair);
            if (passes(bitmap_of(batch, salt), salt->bitmap_words, value[0]) &&
                has_key(batch, salt, joined(value[1], value[0])))
                report(hits, pair.salt, (u64)pair.guess << 32 | rule);
        }
    }
}
