// A thread spells one lane of a mask, and loops over some values. plan.rs has the terms.

// Threads count through the lanes, and then through the slices of the values.
typedef struct {
    u32 first, end, lanes, first_value, end_value, slice, places, salt;
} Share;

// A layout has the block that all lanes share, where the test's aims lie, and then the places.
#define AIMS_AT 16
#define PLACES_AT 17
// `digit` is the first lane's. `entries` is where they lie in the layout, two words each.
typedef struct {
    word count, digit, at, entries;
} Place;

#define EACH_VALUE UNROLL for (u32 i = 0; i < VALUES_AT_ONCE; i++)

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
    word block[16];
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

    Test test = test_for(batch, share.salt, layout + layout[AIMS_AT], block);
    word fixed = block[VARYING], row[ROW_WORDS];
    u32 first = share.first_value + thread / share.lanes * share.slice;
    u32 end = min(first + share.slice, share.end_value);
    ROLLED for (u32 value = first; value < end; value += VALUES_AT_ONCE) {
        if (KEEPS_IN_STEP)
            keep_in_step();
        bool are_likely[VALUES_AT_ONCE], is_any_likely = false;
        u64 keys[VALUES_AT_ONCE];
        EACH_VALUE {
            load_row(row, rows + ROW_WORDS * value, i);
            // The bits are apart. A sum merges with the hash's own, and XOR cancels in a schedule.
            block[VARYING] = ROW_WORDS > 1 ? fixed ^ row[0] : fixed + row[0];
            is_any_likely |= are_likely[i] = is_likely(test, block, row, keys + i);
        }
        if (!is_any_likely)
            continue;
        u32 marks = 0;
        EACH_VALUE marks |= are_likely[i] << i;
        ROLLED for (u32 at = value; marks && at < end; at++, marks >>= 1) {
            u64 key = 0;
            EACH_VALUE key = at == value + i ? keys[i] : key;
            block[VARYING] = fixed ^ rows[ROW_WORDS * at];
            if (marks & 1 && is_hit(test, block, key))
                report(hits, share.salt, (u64)lane << 32 | at);
        }
    }
}
