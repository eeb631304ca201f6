// A thread spells one lane of a mask, and loops over some values. plan.rs has the terms.

// Threads count through the lanes, and then through the slices of the values.
typedef struct {
    u32 first, end, lanes, first_value, end_value, slice, places, salt;
} Share;

// The block that all lanes share and the one target's digest, and then the places.
#define PLACES_AT 24
// `digit` is the first lane's. `entries` is where they lie in the layout, two words each.
typedef struct {
    word count, digit, at, entries;
} Place;

// Long rows are read four words at a time.
INLINE void load_row(word *row, GLOBAL const word *rows, u32 value) {
    row[0] = rows[ROW_WORDS * value];
    UNROLL for (u32 i = 1; 4 * i < ROW_WORDS; i++) {
        Cell cell = ((GLOBAL const Cell *)rows)[ROW_WORDS / 4 * value + i];
        row[4 * i] = cell.x, row[4 * i + 1] = cell.y, row[4 * i + 2] = cell.z,
                row[4 * i + 3] = cell.w;
    }
}

KERNEL sweep(GLOBAL const Batch *batch, GLOBAL const word *layout, GLOBAL const word *rows,
             Share share, GLOBAL Hits *hits) {
    u32 thread = share.first + thread_index(), lane = thread % share.lanes;
    if (thread >= share.end)
        return;
    word block[16], digest[DIGEST_WORDS];
    UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++) digest[i] = layout[16 + i];
    UNROLL for (u32 i = 0; i < 16; i++) block[i] =
        i < USED_WORDS || i == 14 + IS_BIG_ENDIAN ? layout[i] : 0;
    GLOBAL const Place *place = (GLOBAL const Place *)(layout + PLACES_AT);
    ROLLED for (u32 left = share.places, rest = lane; left > 0; left--, place++) {
        u32 sum = rest + (u32)place->digit, count = place->count, at = place->at;
        GLOBAL const word *entry = layout + place->entries + 2 * (sum % count);
        word low = entry[0], high = entry[1];
        UNROLL for (u32 i = 0; i < USED_WORDS; i++) block[i] |= i == at       ? low
                                                                : i == at + 1 ? high
                                                                              : 0;
        rest = sum / count;
    }

    Test test = test_for(batch, share.salt, digest, block);
    word fixed = block[VARYING], row[ROW_WORDS];
    u32 first = share.first_value + thread / share.lanes * share.slice;
    u32 end = min(first + share.slice, share.end_value);
    UNROLL_BY(VALUES_AT_ONCE) for (u32 value = first; value < end; value++) {
        load_row(row, rows, value);
        block[VARYING] = fixed ^ row[0];
        if (is_hit(test, block, row))
            report(hits, share.salt, (u64)lane << 32 | value);
    }
}
