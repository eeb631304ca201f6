// A step has so many `blocks`. `pattern` and `selectors` are places in the constants.
typedef struct {
    word digest[DIGEST_WORDS], pattern, period, blocks, selectors;
} State;

KERNEL advance(GLOBAL word *states, GLOBAL const word *constants, u32 lanes, u32 first, u32 end) {
    if (thread_index() >= lanes)
        return;
    GLOBAL State *own = (GLOBAL State *)states + thread_index();
    GLOBAL const word *pattern = constants + own->pattern;
    u32 period = own->period, blocks = own->blocks, turn = 16 % period;
    u32 place = (u64)first * blocks * 16 % period;
    word digest[DIGEST_WORDS], block[16];
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) digest[i] = own->digest[i];
    GLOBAL const Cell *selectors = (GLOBAL const Cell *)(constants + own->selectors);
    ROLLED for (u32 step = first, done = 0; step < end;) {
        GLOBAL const word *words = pattern + place * ABREAST;
        UNROLL for (u32 i = 0; i < 16; i++) block[i] = words[i * ABREAST];
        UNROLL for (int i = 0; i < 16 * IS_NUMBERED; i += 2) {
            Cell two = selectors[8 * done + i / 2];
            block[i] = pick_from_two(block[i], add_aside_u32(two.y, UNITS * step), two.x);
            block[i + 1] = pick_from_two(block[i + 1], add_aside_u32(two.w, UNITS * step), two.z);
        }
        compress(digest, block);
        place = place + turn < period ? place + turn : place + turn - period;
        if (!IS_NUMBERED || ++done == blocks)
            done = 0, step++;
    }
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) own->digest[i] = digest[i];
}
