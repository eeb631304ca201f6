// The dialect that kernels are written in. This is the only file that asks which back end it is on.

typedef unsigned char u8;
typedef unsigned int u32;

#ifdef __CUDACC__

// Traced code leaves values unused.
#pragma nv_diag_suppress declared_but_not_referenced

typedef unsigned long long u64;
#define KERNEL extern "C" __global__ void
#define INLINE __device__ __forceinline__
#define OUTLINED __device__ __noinline__
#define GLOBAL
// A table that the compiler may fold into immediates, and one that it must read.
#define CONSTANT __device__ const
#define TABLE __constant__
#define TABLE_POINTER const
#define SHARED
#define DECLARE_SHARED(name) extern __shared__ Cell name[]
// The compute capability, such as 90. The code under this needs 50, unless it asks for more.
#define NVIDIA (__CUDA_ARCH__ / 10)

typedef uint4 Cell;
#define CELL make_uint4
INLINE Cell operator^(Cell a, Cell b) { return CELL(a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w); }
INLINE Cell operator&(Cell a, u32 b) { return CELL(a.x & b, a.y & b, a.z & b, a.w & b); }

INLINE u32 shared_address(const void *place) { return __cvta_generic_to_shared(place); }
INLINE u32 clz(u32 x) { return __clz(x); }
INLINE u32 group_index() { return blockIdx.x; }
INLINE u32 index_in_group() { return threadIdx.x; }
INLINE u32 group_size() { return blockDim.x; }
INLINE void sync_group() { __syncthreads(); }
INLINE u32 thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
INLINE u32 claim_next(u32 *counter) { return atomicAdd(counter, 1); }
INLINE u32 mul_hi(u32 a, u32 b) { return __umulhi(a, b); }

#else

typedef ulong u64;
#define KERNEL __kernel void
#define INLINE static inline __attribute__((always_inline))
#define OUTLINED __attribute__((noinline))
#define GLOBAL __global
#define CONSTANT __constant
#define TABLE __constant
#define TABLE_POINTER __constant
#define SHARED __local
#define DECLARE_SHARED(name) __local Cell name[SHARED_BYTES / 16]

typedef uint4 Cell;
#define CELL (uint4)

INLINE u32 shared_address(SHARED const void *place) { return (u32)(size_t)place; }
INLINE u32 group_index() { return get_group_id(0); }
INLINE u32 index_in_group() { return get_local_id(0); }
INLINE u32 group_size() { return get_local_size(0); }
INLINE void sync_group() { barrier(CLK_LOCAL_MEM_FENCE); }
INLINE u32 thread_index() { return get_global_id(0); }
INLINE u32 claim_next(GLOBAL u32 *counter) { return atomic_inc(counter); }

#endif

#define PRAGMA(text) _Pragma(#text)
#define UNROLL PRAGMA(unroll)
#define UNROLL_BY(count) PRAGMA(unroll count)
#define ROLLED PRAGMA(unroll 1)

INLINE u32 rotl_u32(u32 x, u32 bits) { return x << bits | x >> (32 - bits); }

#ifdef NVIDIA

// The high half of high:low, shifted left by under 32 bits.
INLINE u32 funnel(u32 high, u32 low, u32 bits) {
    u32 result;
    asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(bits));
    return result;
}

// Each four bits of `selector` pick a byte of x, or zero if they are 4.
INLINE u32 pick_bytes(u32 x, u32 selector) {
    u32 result;
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(result) : "r"(x), "r"(selector));
    return result;
}

// The same for the eight bytes of x and then y.
INLINE u32 pick_from_two(u32 x, u32 y, u32 selector) {
    u32 result;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(y), "r"(selector));
    return result;
}

// Two instructions, where shifts and an OR would take four or more.
INLINE u64 rotl_u64(u64 x, u32 bits) {
    u32 high = bits < 32 ? x >> 32 : x, low = bits < 32 ? x : x >> 32;
    u64 result;
    asm("mov.b64 %0, {%1, %2};"
        : "=l"(result)
        : "r"(funnel(low, high, bits % 32)), "r"(funnel(high, low, bits % 32)));
    return result;
}

INLINE u32 reverse_bits(u32 x) {
    asm("brev.b32 %0, %0;" : "+r"(x));
    return x;
}

// One instruction. Written in any other way, the compiler makes it three.
INLINE u64 multiply_add(u32 a, u32 b, u64 sum) {
    u32 low = sum, high = sum >> 32;
    asm("mad.lo.cc.u32 %0, %2, %3, %0; madc.hi.u32 %1, %2, %3, %1;"
        : "+r"(low), "+r"(high)
        : "r"(a), "r"(b));
    return (u64)high << 32 | low;
}

// The grid's second dimension: a one that the compiler cannot see through.
INLINE u32 opaque_one() {
    u32 one;
    asm("mov.u32 %0, %%nctaid.y;" : "=r"(one));
    return one;
}

// As a product, a sum runs on the multiplier, beside the ALU.
INLINE u32 add_aside_u32(u32 a, u32 b) { return a + b * opaque_one(); }

// x ^ mask on the multiplier, for a mask of equal bits and its `sign_of`.
INLINE u32 flip_aside(u32 x, u32 sign, u32 mask) {
    asm("mad.lo.u32 %0, %0, %1, %2;" : "+r"(x) : "r"(sign), "r"(mask));
    return x;
}

INLINE u32 sign_of(u32 mask) { return mask | opaque_one(); }

// Warps that keep in step share their instruction fetches, which bound a long loop.
INLINE void keep_in_step() { asm volatile("bar.sync 0;"); }

#else

INLINE u32 add_aside_u32(u32 a, u32 b) { return a + b; }
INLINE u32 flip_aside(u32 x, u32 sign, u32 mask) { return x ^ mask; }
INLINE u32 sign_of(u32 mask) { return mask | 1; }
INLINE void keep_in_step() {}
INLINE u64 multiply_add(u32 a, u32 b, u64 sum) { return (u64)a * b + sum; }

INLINE u32 reverse_bits(u32 x) {
    UNROLL for (u32 bits = 1; bits < 32; bits *= 2) {
        u32 low = ~0u / ((1u << bits) + 1);
        x = (x & low) << bits | (x >> bits & low);
    }
    return x;
}

INLINE u32 pick_from_two(u32 x, u32 y, u32 selector) {
    u64 both = (u64)y << 32 | x;
    u32 result = 0;
    UNROLL for (u32 i = 0; i < 4; i++) result |= (both >> 8 * (selector >> 4 * i & 7) & 255)
                                                 << 8 * i;
    return result;
}

INLINE u32 pick_bytes(u32 x, u32 selector) { return pick_from_two(x, 0, selector); }

INLINE u64 rotl_u64(u64 x, u32 bits) { return x << bits | x >> (64 - bits); }

#endif

// Bit 4a + 2b + c of a constant table, for every bit of a, b and c. It folds to a few operations.
#define EVERY_BIT(type, table, bit) ((type)0 - (((table) >> (bit)) & 1))
#define LUT2(type, b, c, table)                                                                    \
    (EVERY_BIT(type, table, 0) ^ (EVERY_BIT(type, (table) ^ (table) >> 1, 0) & (c)) ^              \
     ((b) & (EVERY_BIT(type, (table) ^ (table) >> 2, 0) ^                                          \
             (EVERY_BIT(type, (table) ^ (table) >> 1 ^ (table) >> 2 ^ (table) >> 3, 0) & (c)))))
#define LUT3(type, a, b, c, table)                                                                 \
    (LUT2(type, b, c, table) ^ ((a)&LUT2(type, b, c, (table) ^ (table) >> 4)))

#define lut3_u64(gate, a, b, c, table) gate = LUT3(u64, a, b, c, table)

#ifdef NVIDIA
// The compiler would rewrite a circuit into one with more gates.
#define lut3_u32(gate, a, b, c, table)                                                             \
    asm("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(gate) : "r"(a), "r"(b), "r"(c))
#else
#define lut3_u32(gate, a, b, c, table) gate = LUT3(u32, a, b, c, table)
#endif

// A copy that no register waits for. What it brings also stays in the nearest cache.
#if __CUDA_ARCH__ >= 800
INLINE void copy_soon(SHARED u64 *to, GLOBAL const u64 *from) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(shared_address(to)), "l"(from)
                 : "memory");
}
INLINE void await_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#else
INLINE void copy_soon(SHARED u64 *to, GLOBAL const u64 *from) { *to = *from; }
INLINE void await_copies() {}
#endif

// The memory of a launch's hashes, as arena.rs passes it.
#define ARENA_PARAMETERS                                                                           \
    GLOBAL u8 *part0, GLOBAL u8 *part1, GLOBAL u8 *part2, GLOBAL u8 *part3, u64 slot_bytes,        \
        u64 part_slots
#define ARENA_ARGUMENTS part0, part1, part2, part3, slot_bytes, part_slots
#define SLOT(index) slot_at(index, ARENA_ARGUMENTS)

INLINE GLOBAL Cell *slot_at(u32 index, ARENA_PARAMETERS) {
    u32 part = index / (u32)part_slots;
    GLOBAL u8 *start = part < 2 ? (part == 0 ? part0 : part1) : (part == 2 ? part2 : part3);
    return (GLOBAL Cell *)(start + index % (u32)part_slots * slot_bytes);
}

// Threads cooperate within a warp. On NVIDIA that is 32 threads, of which any may have returned.
// Elsewhere it is the whole group of up to 32, every thread of which must make each call.
#ifdef NVIDIA

#define DECLARE_EXCHANGE(name) SHARED u32 *name = 0
#define LEAVE_WARP_IF(is_surplus)                                                                  \
    if (is_surplus)                                                                                \
    return

// Orders the warp's accesses to shared memory.
INLINE void sync_warp() { asm volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

// The `value` of the thread whose index in the group is `source`.
INLINE u32 shuffle(SHARED u32 *exchange, u32 value, u32 source) {
    u32 result;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;"
                 : "=r"(result)
                 : "r"(value), "r"(source));
    return result;
}

INLINE u64 shuffle_u64(SHARED u32 *exchange, u64 value, u32 source) {
    u32 low = shuffle(exchange, (u32)value, source);
    return (u64)shuffle(exchange, (u32)(value >> 32), source) << 32 | low;
}

// Whether `value` is not zero in some thread of a full warp.
INLINE u32 any_in_warp(SHARED u32 *exchange, u32 value) {
    u32 result;
    asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff;}"
                 : "=r"(result)
                 : "r"(value));
    return result;
}

// Accesses that stay whole and in their order. The compiler would gather loads, and split stores.
#define ORDERED_LOAD(space, to, address)                                                           \
    asm volatile("ld.volatile." space ".v4.u32 {%0, %1, %2, %3}, [%4];"                            \
                 : "=r"(to.x), "=r"(to.y), "=r"(to.z), "=r"(to.w)                                  \
                 : address                                                                         \
                 : "memory")

INLINE Cell look_up_in_order(SHARED const Cell *place) {
    Cell cell;
    ORDERED_LOAD("shared", cell, "r"(shared_address(place)));
    return cell;
}

INLINE Cell load_in_order(GLOBAL const Cell *place) {
    Cell cell;
    ORDERED_LOAD("global", cell, "l"(place));
    return cell;
}

INLINE void store_in_order(GLOBAL Cell *place, Cell x) {
    asm volatile("st.volatile.global.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(place), "r"(x.x),
                 "r"(x.y), "r"(x.z), "r"(x.w)
                 : "memory");
}

INLINE void prefetch_line(GLOBAL const void *line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
}

#else

#define DECLARE_EXCHANGE(name) __local u32 name[64]
// Such a group is launched without surplus threads.
#define LEAVE_WARP_IF(is_surplus)

INLINE void sync_warp() { barrier(CLK_LOCAL_MEM_FENCE); }

INLINE u32 shuffle(SHARED u32 *exchange, u32 value, u32 source) {
    exchange[index_in_group()] = value;
    sync_warp();
    u32 result = exchange[source];
    sync_warp();
    return result;
}

// Two shuffles would be twice the barriers, which PoCL is slow to compile.
INLINE u64 shuffle_u64(SHARED u32 *exchange, u64 value, u32 source) {
    exchange[index_in_group()] = value, exchange[32 + index_in_group()] = value >> 32;
    sync_warp();
    u64 result = (u64)exchange[32 + source] << 32 | exchange[source];
    sync_warp();
    return result;
}

INLINE u32 any_in_warp(SHARED u32 *exchange, u32 value) {
    exchange[index_in_group()] = value;
    sync_warp();
    u32 result = 0;
    UNROLL for (u32 i = 0; i < 32; i++) result |= exchange[i];
    sync_warp();
    return result;
}

INLINE Cell look_up_in_order(SHARED const Cell *place) { return *place; }
INLINE Cell load_in_order(GLOBAL const Cell *place) { return *place; }
INLINE void store_in_order(GLOBAL Cell *place, Cell x) { *place = x; }
INLINE void prefetch_line(GLOBAL const void *line) {}

#endif

// base + scale * (byte `index` of x), for a scale below 256.
INLINE u32 scaled_byte(u32 x, u32 index, u32 scale, u32 base) {
#if defined(NVIDIA) && NVIDIA >= 61
    // One instruction instead of two.
    u32 result;
    asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(scale << 8 * index), "r"(base));
    return result;
#else
    return base + scale * (x >> 8 * index & 255);
#endif
}
