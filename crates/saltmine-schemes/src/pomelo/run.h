// POMELO. A step of the launch is a run of 32 elements: of the first fill, of the mixing, or of the
// last pass.

typedef struct {
    Quad ends[13][THREADS];
    u64 random, padding;
} State;

#define AT(index) memory[(u64)((index)&mask) * (INTERLEAVES ? HASHES * THREADS : THREADS)]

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

KERNEL run(ARENA_PARAMETERS, GLOBAL State *states, Launch launch) {
    DECLARE_SHARED(shared);
    DECLARE_EXCHANGE(exchange);
    GLOBAL State *state = states + hash_index();
    u64 runs = (u64)8 << launch.task[1], mixing_runs = runs << launch.task[0];
    u32 mask = 32 * runs - 1, i = 32 * launch.first, j = 0;
    GLOBAL Quad *memory = (GLOBAL Quad *)SLOT(group_index()) + place_in_hash() +
                          hash_in_group() * THREADS * (INTERLEAVES ? 1 : 32 * runs);
    Quad recent[16];
    RELOAD_RECENT;
    Lookups now = {state->random, 0, 0}, coming = now;
    UNROLL for (u32 k = 0; k < AHEAD; k++) coming.random = next_random(coming.random);

    ROLLED for (u64 half_run = 2 * launch.first; half_run < 2 * launch.end; half_run++) {
        bool fills = half_run < 2 * runs, mixes = half_run - 2 * runs < 2 * mixing_runs;
        bool is_fixed = half_run < 2 * runs + mixing_runs, is_odd = half_run % 2;
        UNROLL_ON_CARDS for (u32 j = 0; j < 16; j++) {
            Quad own = quad_of(0, 0, 0, 0), near = own, far = own;
            if (!fills)
                own = AT(i);
            if (PREFETCHES && !fills && j % 2 == 0)
                prefetch_line(&AT(i + 16));
            if (mixes) {
                aim(&now, i, j == 0 && !is_odd);
                near = AT(now.near), far = AT(now.far);
            }
            if (PREFETCHES && mixes) {
                coming.random = is_fixed ? coming.random : RECENT(8 - AHEAD).words[0];
                aim(&coming, i + AHEAD, j == 16 - AHEAD && is_odd);
                if (place_in_hash() == 0)
                    prefetch_line(&AT(coming.near)), prefetch_line(&AT(coming.far));
                coming.random = next_random(coming.random);
            }
            Quad feedback = combined(plus(combined(RECENT(2), RECENT(3)), RECENT(7)), RECENT(13));
            own = rotated(turned(exchange, plus(own, feedback), 3), 17);
            if (half_run == 0 && j < 13)
                own = state->ends[j][place_in_hash()];

            bool overlaps = ((i - now.near) & mask) <= 13 || ((i - now.far) & mask) <= 13 ||
                            ((now.near ^ now.far) & mask) == 0;
            if (mixes && overlaps) {
                AT(i) = own;
                ROLLED for (u32 k = 0; k < 2; k++) {
                    u32 other = k ? now.far : now.near;
                    AT(i) = plus_shifted(AT(i), AT(other), 1);
                    AT(other) = plus_shifted(AT(other), AT(i), 2 + k);
                }
                own = AT(i);
                RELOAD_RECENT;
            } else if (mixes) {
                own = plus_shifted(own, near, 1);
                AT(now.near) = plus_shifted(near, own, 2);
                own = plus_shifted(own, far, 1);
                AT(now.far) = plus_shifted(far, own, 3);
            }
            AT(i) = own, RECENT(0) = own;
            u64 drawn = word_of(exchange, RECENT(7), 0);
            if (mixes)
                now.random = is_fixed ? next_random(now.random) : drawn;
            i++;
        }
    }
    state->random = now.random;
    UNROLL for (u32 k = 0; k < 13; k++) state->ends[k][place_in_hash()] = RECENT(13 - k);
}
