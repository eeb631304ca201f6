// Tables that each thread reads at places of its own. An entry's copies lie side by side.
CONSTANT u32 table_entries[] = {TABLE_ENTRIES};

typedef struct {
    SHARED const u8 *start;
    u32 column;
} Tables;

// Every thread of the group must call it.
INLINE Tables shared_tables(SHARED Cell *shared) {
    for (u32 i = index_in_group(); i < SHARED_BYTES / 4; i += group_size())
        ((SHARED u32 *)shared)[i] = table_entries[i / COPIES];
    sync_group();
    Tables tables = {(SHARED const u8 *)shared, index_in_group() % COPIES * 4};
    return tables;
}

// The entry that lies as far after `first` as byte `index` of x says.
INLINE u32 look_up(Tables tables, u32 first, u32 x, u32 index) {
    u32 offset = scaled_byte(x, index, 4 * COPIES, tables.column);
    return *(SHARED const u32 *)(tables.start + first * 4 * COPIES + offset);
}
