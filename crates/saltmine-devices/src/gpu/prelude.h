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
#define NVIDIA

INLINE u32 thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
INLINE u32 claim_next(u32 *counter) { return atomicAdd(counter, 1); }

#else

typedef ulong u64;
#define KERNEL __kernel void
#define INLINE static inline __attribute__((always_inline))
#define OUTLINED __attribute__((noinline))
#define GLOBAL __global
#define CONSTANT __constant
#define TABLE __constant
#define TABLE_POINTER __constant

INLINE u32 thread_index() { return get_global_id(0); }
INLINE u32 claim_next(GLOBAL u32 *counter) { return atomic_inc(counter); }

#endif

#define PRAGMA(text) _Pragma(#text)
#define UNROLL PRAGMA(unroll)
#define ROLLED PRAGMA(unroll 1)

INLINE u32 rotl_u32(u32 x, u32 bits) { return x << bits | x >> (32 - bits); }

#ifdef NVIDIA

// The high half of high:low, shifted left by under 32 bits.
INLINE u32 funnel(u32 high, u32 low, u32 bits) {
    u32 result;
    asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(bits));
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

#else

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
