// Runs that are many heads by many tails. Each string of a run's shorter side is first written as a
// row: the bytes that it gives the text. A thread then takes one string of the longer side through
// some rows.

#define ROW_CELLS 2

typedef struct {
    u32 first_thread, first_row, guesses, heads, slice;
} Cross;

// A head or a tail at its place in the text. A tail brings the marker of the end.
INLINE void place_side(u32 *packed, SHARED u8 *text, GLOBAL const Batch *batch,
                       GLOBAL const Run *run, bool is_tail, u32 number) {
    SHARED u32 *stored = (SHARED u32 *)text;
    u32 width = is_tail ? run->tail_length : run->head_length,
        start = is_tail ? run->head_length : 0;
    GLOBAL const u8 *bytes = at_offset(batch, (is_tail ? run->tails : run->heads) + number * width);
    UNROLL for (u32 i = 0; i < 4 * ROW_CELLS; i++) stored[i] = 0;
    ROLLED for (u32 i = 0; i < width; i++) text[start + i] = bytes[i];
    text[start + width] = is_tail ? 0x80 : 0;
    UNROLL for (u32 i = 0; i < 4 * ROW_CELLS; i++) packed[i] = stored[i];
}

// With `writes_rows`, the threads from `first` up to `end` are rows.
KERNEL try_crossed(GLOBAL const Batch *batch, GLOBAL const Cross *crosses, GLOBAL Cell *rows,
                   u32 writes_rows, u32 first, u32 end, GLOBAL Hits *hits) {
    DECLARE_SHARED(shared);
    u32 thread = first + thread_index(), place = 0;
    if (thread >= end)
        return;
    for (u32 left = batch->run_count; left > 1; left -= left / 2) {
        GLOBAL const Cross *middle = crosses + place + left / 2;
        place += (writes_rows ? middle->first_row : middle->first_thread) <= thread ? left / 2 : 0;
    }
    Cross cross = crosses[place];
    GLOBAL const Run *run = (GLOBAL const Run *)at_offset(batch, batch->runs) + place;
    u32 tails = run->tail_count, longer = max(cross.heads, tails), own[4 * ROW_CELLS];
    bool has_tail = tails > cross.heads;
    u32 number = writes_rows ? thread - cross.first_row : (thread - cross.first_thread) % longer;
    place_side(own, NEAR_TEXT(shared), batch, run, writes_rows ? !has_tail : has_tail, number);
    if (writes_rows) {
        UNROLL for (u32 i = 0; i < 4 * ROW_CELLS;
                    i++)((GLOBAL u32 *)(rows + ROW_CELLS * thread))[i] = own[i];
        return;
    }

    u32 row = (thread - cross.first_thread) / longer * cross.slice;
    u32 last = min(row + cross.slice, min(cross.heads, tails));
    u32 bits = (IS_WIDE ? 16 : 8) * (run->head_length + run->tail_length);
    Attempt attempt = {batch, hits, 0, 0};
    GLOBAL const Salt *salt = salt_for(attempt);
    GLOBAL const u32 *bitmap = bitmap_of(batch, salt);
    u32 bitmap_words = salt->bitmap_words;
    ROLLED for (; row < last; row++) {
        u32 packed[16] = {0};
        UNROLL for (u32 i = 0; i < ROW_CELLS; i++) {
            Cell cell = rows[ROW_CELLS * (cross.first_row + row) + i];
            packed[4 * i] = own[4 * i] | cell.x, packed[4 * i + 1] = own[4 * i + 1] | cell.y;
            packed[4 * i + 2] = own[4 * i + 2] | cell.z,
                           packed[4 * i + 3] = own[4 * i + 3] | cell.w;
        }
        word block[16], digest[DIGEST_WORDS];
        UNROLL for (u32 i = 0; i < 16; i++) block[i] = i < WORDS(56) ? message_word(packed, i) : 0;
        block[IS_BIG_ENDIAN ? 15 : 14] = bits;
        reset(digest);
        compress(digest, block);
        if (!passes(bitmap, bitmap_words, key_of(digest)))
            continue;
        // The first head and the last may have tails that are not the run's.
        u32 guess =
            (has_tail ? row * tails + number : number * tails + row) - run->first_combination;
        if (guess < cross.guesses && has_key(batch, salt, key_of(digest)))
            report(hits, 0, run->first_guess + guess);
    }
}
