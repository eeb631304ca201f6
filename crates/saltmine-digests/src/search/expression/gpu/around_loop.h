// The kernels before and after `repeat_loop`, for any lengths.

KERNEL repeat_start(GLOBAL const Batch *batch, Lanes lanes, GLOBAL u32 *state, u32 first, u32 end) {
    u32 lane = first + thread_index();
    if (lane >= end)
        return;
    Inputs inputs;
    u32 value[VALUE_WORDS];
    load_inputs(&inputs, batch, pair_of(batch, lanes, lane));
    evaluate_first(value, &inputs, 0);
    EACH_VALUE_WORD KEPT(i) = value[i];
    KEPT(VALUE_WORDS) = value[0], KEPT(VALUE_WORDS + 1) = value[1];
}

KERNEL repeat_finish(GLOBAL const Batch *batch, Lanes lanes, GLOBAL const u32 *state,
                     GLOBAL Hits *hits) {
    u32 lane = thread_index();
    if (lane < lanes.count)
        compare(batch, pair_of(batch, lanes, lane),
                joined(KEPT(VALUE_WORDS + 1), KEPT(VALUE_WORDS)), hits);
}
