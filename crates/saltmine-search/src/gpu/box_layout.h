// Where the S-boxes of a group's HASHES hashes lie in shared memory. box_layout.rs chooses the
// numbers.

#define ENTRY_STRIDE (COLUMNS * ENTRY_BYTES)
#define ENTRY(type, offset) (*(SHARED type *)((SHARED u8 *)shared + (offset)))

// The offset of a box's first entry. Neighbouring hashes have neighbouring columns.
INLINE u32 box_at(u32 box, u32 hash) {
    u32 place = box * HASHES + hash;
    return place / COLUMNS * 256 * ENTRY_STRIDE + place % COLUMNS * ENTRY_BYTES;
}

// The hash at a place in this thread's warp. An empty place gives HASHES or more.
INLINE u32 hash_at(u32 place) {
    return place < HASHES_PER_WARP ? index_in_group() / 32 * HASHES_PER_WARP + place : HASHES;
}
