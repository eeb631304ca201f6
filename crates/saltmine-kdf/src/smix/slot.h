// What the kernels of a body share. gpu.rs has the same structures.
//
// A hash's slot holds its HMAC key, its progress, its lanes, their S-boxes if it has any, and then
// its array. Places count cells. Every 64 bytes of a lane or block are stored by Salsa20's
// diagonals.

#define PROGRESS_AT 4
#define LANES_AT 8
#define BOX_CELLS (3 * 256)
#define PLAIN_SCRYPT 0

typedef struct {
    u32 count, flavour, r, p, array_at, record_words;
} Wave;

#define FILL 0
#define REWRITE 1
#define SHARES 256

// Some steps of a pass. Of each SHARES blocks, `kept` are stored. Steps that compute blocks again
// differ in length, so in place of `count` those go on for so many `mixes`, or up to step `limit`.
typedef struct {
    u32 kind, lane, first_block, blocks, first, count, calls, kept, mixes, limit;
} Steps;

INLINE GLOBAL Cell *lane_in(GLOBAL Cell *slot, Wave wave, u32 lane) {
    return slot + LANES_AT + lane * 8 * wave.r;
}

INLINE GLOBAL Cell *boxes_in(GLOBAL Cell *slot, Wave wave, u32 lane) {
    return lane_in(slot, wave, wave.p) + lane * BOX_CELLS;
}
