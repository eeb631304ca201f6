// An expression without a loop, with a thread for each pair. `evaluate` may be general or fixed.
KERNEL try_words(GLOBAL const Batch *batch, Lanes lanes, GLOBAL Hits *hits) {
    if (thread_index() >= lanes.count)
        return;
    Pair pair = pair_of(batch, lanes, thread_index());
    Inputs inputs;
    u32 value[VALUE_WORDS];
    load_inputs(&inputs, batch, pair);
    evaluate(value, &inputs, 0);
    GLOBAL const Salt *salt = salt_of(batch, pair);
    if (passes(bitmap_of(batch, salt), salt->bitmap_words, value[0]))
        compare(batch, pair, joined(value[1], value[0]), hits);
}
