// Makwa, with a thread for each hash. A step of the launch is one squaring, as in fast.rs.

#define MASK ((1u << BITS) - 1)

CONSTANT u32 n[LIMBS] = {MODULUS};

// Adds the products of x[i] and of q[i] in a column that has both.
INLINE void add_products(u32 column, u32 i, const u32 *x, const u32 *q, u64 *cross, u64 *other) {
    if (2 * i < column)
        *cross = multiply_add(x[i], x[column - i], *cross);
    *other = multiply_add(q[i], n[column - i], *other);
}

// Takes a column's sum without its square, and returns the carry.
INLINE u64 end_column(u32 column, u32 *x, u32 *q, u64 sum) {
    if (column % 2 == 0)
        sum = multiply_add(x[column / 2], x[column / 2], sum);
    if (column < LIMBS) {
        q[column] = (u32)sum * FACTOR & MASK;
        sum = multiply_add(q[column], n[0], sum);
    } else {
        x[column - LIMBS] = sum & MASK;
    }
    if (column % 16 == 0)
        keep_in_step();
    return sum >> BITS;
}

// As a function, its loop would be unrolled before its bounds are known, which is slow to compile.
#define COLUMN(c)                                                                                  \
    {                                                                                              \
        u64 cross = 0, other = 0;                                                                  \
        UNROLL_ON_CARDS for (int i = c < LIMBS ? 0 : c + 1 - LIMBS; i < (c < LIMBS ? c : LIMBS);   \
                             i++) add_products(c, i, x, q, &cross, &other);                        \
        sum = end_column(c, x, q, sum + 2 * cross + other);                                        \
    }

KERNEL run(ARENA_PARAMETERS, GLOBAL u32 *states, Launch launch) {
    GLOBAL u32 *state = states + LIMBS * thread_index();
    u32 x[LIMBS], q[LIMBS];
    UNROLL_ON_CARDS for (u32 i = 0; i < LIMBS; i++) x[i] = state[i];
    ROLLED for (u64 step = launch.first; step < launch.end; step++) {
        u64 sum = 0;
        EVERY_COLUMN;
        x[LIMBS - 1] = sum;
    }
    UNROLL_ON_CARDS for (u32 i = 0; i < LIMBS; i++) state[i] = x[i];
}
