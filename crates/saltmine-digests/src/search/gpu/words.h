// A thread for each pair of a salt and a guess.
KERNEL try_words(GLOBAL const Batch *batch, Lanes lanes, GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    if (thread_index() >= lanes.count)
        return;
    Pair pair = pair_of(batch, lanes, thread_index());
    Bytes guess = guess_bytes(batch, pair);
    Attempt attempt = {batch, hits, pair.guess, pair.salt};
    if (guess.length <= SHORT_BYTES) {
        ROLLED for (u32 i = 0; i < guess.length; i++) NEAR_TEXT(shared)[i] = byte_at(guess, i);
        if (try_short(attempt, NEAR_TEXT(shared), guess.length))
            return;
    }
    u8 text[MAX_PASSWORD];
    ROLLED for (u32 i = 0; i < guess.length; i++) text[i] = byte_at(guess, i);
    try_long(attempt, text, guess.length);
}
