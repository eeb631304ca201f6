// A round of Parallel, with a warp for each password. A step of the launch is a hash in each
// thread.

typedef struct {
    u64 key[8], sum[8];
} State;

KERNEL run(ARENA_PARAMETERS, GLOBAL State *states, Launch launch) {
    DECLARE_EXCHANGE(exchange);
    GLOBAL State *state = states + thread_index() / 32;
    u32 lane = index_in_group() % 32;
    u64 block[16] = {0}, sum[8] = {0};
    UNROLL for (u32 i = 0; i < 8; i++) block[1 + i] = state->key[i];
    block[9] = (u64)1 << 63, block[15] = 8 * 72;

    ROLLED for (u64 step = launch.first; step < launch.end; step++) {
        u64 hash[8];
        block[0] = 32 * step + lane;
        reset(hash);
        compress(hash, block);
        UNROLL for (u32 i = 0; i < 8; i++) sum[i] ^= hash[i];
    }

    ROLLED for (u32 distance = 1; distance < 32; distance *= 2) {
        UNROLL_ON_CARDS for (u32 i = 0; i < 8; i++) sum[i] ^=
            shuffle_u64(exchange, sum[i], lane ^ distance);
    }
    if (lane == 0)
        UNROLL for (u32 i = 0; i < 8; i++) state->sum[i] ^= sum[i];
}
