// An expression's loop. A lane keeps its last value, and then the first two words of its digest.
// Each word of all lanes lies together. `evaluate` is the step, and may be general or fixed.

#define KEPT(word) state[(word)*lanes.count + lane]

KERNEL repeat_loop(GLOBAL const Batch *batch, Lanes lanes, GLOBAL u32 *state, u32 first, u32 end) {
    u32 lane = thread_index();
    if (lane >= lanes.count)
        return;
    Pair pair = pair_of(batch, lanes, lane);
    Inputs inputs;
    u32 last[VALUE_WORDS], next[VALUE_WORDS], low = KEPT(VALUE_WORDS), high = KEPT(VALUE_WORDS + 1);
    load_inputs(&inputs, batch, pair);
    EACH_VALUE_WORD last[i] = KEPT(i);
    end = min(end, salt_of(batch, pair)->rounds);
    ROLLED for (u32 step = first; step < end; step++) {
        evaluate(next, &inputs, last);
        EACH_VALUE_WORD last[i] = next[i];
        low ^= last[0], high ^= last[1];
    }
    EACH_VALUE_WORD KEPT(i) = last[i];
    KEPT(VALUE_WORDS) = SUMS ? low : last[0], KEPT(VALUE_WORDS + 1) = SUMS ? high : last[1];
}
