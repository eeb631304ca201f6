// POMELO. A step of the launch is a run of 32 elements of the mixing, or QUICK_RUNS of the first
// fill or of the last pass, which take about as long.

typedef struct {
    Quad ends[13][THREADS];
    u64 random, padding;
} State;

// These macros stand for parts of `run`, whose `memory`, `mask`, `recent`, `i` and `j` they use.
// A hash has SIDE_BY_SIDE elements together, and then the next hash has the same ones.
#define AT(index)                                                                                  \
    memory[((u64)((index)&mask & ~(SIDE_BY_SIDE - 1U)) * HASHES + (index) % SIDE_BY_SIDE) * THREADS]

// One fetch brings two elements, where they lie together.
#define SPACING (SIDE_BY_SIDE > 1 ? 2 : 1)

// The element `back` places before `i`, where `j` is i % 16 and known to the compiler.
#if RECENT_PLACE == 0
#define RECENT(back) recent[(j - (back)) % 16]
#elif RECENT_PLACE == 1
#define RECENT(back)                                                                               \
    ((SHARED Quad *)shared)[(j - (back)) % 16 * HASHES * THREADS + index_in_group()]
#else
#define RECENT(back) AT(i - (back))
#endif
#define RELOAD_RECENT                                                                              \
    if (RECENT_PLACE != 2)                                                                         \
    UNROLL for (u32 back = 1; back <= 13; back++) RECENT(back) = AT(i - back)

#define FEEDBACK combined(plus(combined(RECENT(2), RECENT(3)), RECENT(7)), RECENT(13))
#define WITH_FEEDBACK(own) rotated(turned(exchange, plus(own, FEEDBACK), 3), 17)

// Where a step's two lookups go.
typedef struct {
    u64 random;
    u32 near, far;
} Lookups;

INLINE void aim(Lookups *lookups, u32 i, bool begins_run) {
    lookups->far = 1 + (begins_run ? (u32)(lookups->random >> 16) : lookups->far);
    lookups->near = i - 4096 + (u32)lookups->random % 8192;
}

INLINE u64 next_random(u64 random) { return rotl_u64(5 * random, 19) ^ 3141592653589793238; }

INLINE Quad plus_shifted(Quad sum, Quad x, u32 bits) {
    EACH_WORD sum.words[w] += x.words[w] << bits;
    return sum;
}

INLINE u64 runs_before(u64 step, u64 runs, u64 mixing_runs) {
    u64 mixed = min(step - min(step, runs / QUICK_RUNS), mixing_runs);
    return (step - mixed) * QUICK_RUNS + mixed;
}

KERNEL run(ARENA_PARAMETERS, GLOBAL State *states, Launch launch) {
    DECLARE_SHARED(shared);
    DECLARE_EXCHANGE(exchange);
    GLOBAL State *state = states + hash_index();
    u64 runs = (u64)8 << launch.task[1], mixing_runs = runs << launch.task[0];
    u64 first = runs_before(launch.first, runs, mixing_runs);
    u64 end = runs_before(launch.end, runs, mixing_runs);
    u32 mask = 32 * runs - 1, i = 32 * first, j = 0;
    GLOBAL Quad *memory = (GLOBAL Quad *)SLOT(group_index()) + place_in_hash() +
                          hash_in_group() * THREADS * SIDE_BY_SIDE;
    Quad recent[16];
    RELOAD_RECENT;
    Lookups now = {state->random, 0, 0}, coming = now;
    UNROLL for (u32 k = 0; k < AHEAD; k++) coming.random = next_random(coming.random);

    ROLLED for (u64 half_run = 2 * first; half_run < 2 * end; half_run++) {
        bool fills = half_run < 2 * runs, mixes = half_run - 2 * runs < 2 * mixing_runs;
        bool is_fixed = half_run < 2 * runs + mixing_runs, is_odd = half_run % 2;
        // This changes nothing, and lets the compiler fold `j` into the addresses.
        i &= ~15U;
        if (PREFETCHES && !fills)
            UNROLL for (u32 k = 16; k < 32; k += THREADS * SPACING)
                prefetch_line(&AT(i + k + SPACING * place_in_hash()));
        if (!mixes) {
            Quad old[16];
            UNROLL_ON_CARDS for (u32 j = 0; j < 16; j++) old[j] =
                fills ? quad_of(0, 0, 0, 0) : AT(i + j);
            UNROLL_ON_CARDS for (u32 j = 0; j < 16; j++, i++) {
                Quad own = WITH_FEEDBACK(old[j]);
                if (half_run == 0 && j < 13)
                    own = state->ends[j][place_in_hash()];
                AT(i) = own, RECENT(0) = own;
            }
            continue;
        }
        UNROLL_ON_CARDS for (u32 j = 0; j < 16; j++, i++) {
            aim(&now, i, j == 0 && !is_odd);
            Quad own = AT(i), near = AT(now.near), far = AT(now.far);
            if (PREFETCHES) {
                coming.random = is_fixed ? coming.random : RECENT(8 - AHEAD).words[0];
                aim(&coming, i + AHEAD, j == 16 - AHEAD && is_odd);
                if (place_in_hash() == 0)
                    prefetch_line(&AT(coming.near)), prefetch_line(&AT(coming.far));
                coming.random = next_random(coming.random);
            }
            own = WITH_FEEDBACK(own);

            bool overlaps = ((i - now.near) & mask) <= 13 || ((i - now.far) & mask) <= 13 ||
                            ((now.near ^ now.far) & mask) == 0;
            if (overlaps) {
                AT(i) = own;
                ROLLED for (u32 k = 0; k < 2; k++) {
                    u32 other = k ? now.far : now.near;
                    AT(i) = plus_shifted(AT(i), AT(other), 1);
                    AT(other) = plus_shifted(AT(other), AT(i), 2 + k);
                }
                own = AT(i);
                RELOAD_RECENT;
            } else {
                own = plus_shifted(own, near, 1);
                AT(now.near) = plus_shifted(near, own, 2);
                own = plus_shifted(own, far, 1);
                AT(now.far) = plus_shifted(far, own, 3);
            }
            AT(i) = own, RECENT(0) = own;
            u64 drawn = word_of(exchange, RECENT(7), 0);
            now.random = is_fixed ? next_random(now.random) : drawn;
        }
    }
    finish_reading_state();
    state->random = now.random;
    UNROLL for (u32 k = 0; k < 13; k++) state->ends[k][place_in_hash()] = RECENT(13 - k);
}
