// A thread keeps one salt, and takes every `stride`th guess for so many `steps`. Under a mask most
// of those have one head, whose work is then done once.
typedef struct {
    u32 first_thread, end_thread, salts, guesses, stride, steps;
} Walk;

// `left` counts the guesses from this one on that have its head.
typedef struct {
    Pair pair;
    Bytes guess;
    u32 next, end, left;
    bool has_new_head;
} Cursor;

// It stands before the thread's first guess. A surplus thread gets a salt and no guess.
INLINE Cursor cursor_of(GLOBAL const Batch *batch, Walk walk) {
    u32 thread = walk.first_thread + thread_index(), row = thread / walk.salts;
    u32 start = row / walk.stride * walk.stride * walk.steps;
    Cursor cursor;
    cursor.next = start + row % walk.stride;
    cursor.end = thread < walk.end_thread ? min(start + walk.stride * walk.steps, walk.guesses) : 0;
    cursor.pair.salt = batch->paired ? min(cursor.next, walk.guesses - 1) : thread % walk.salts;
    cursor.left = 0;
    return cursor;
}

INLINE bool next_guess(Cursor *cursor, GLOBAL const Batch *batch, Walk walk) {
    if (cursor->next >= cursor->end)
        return false;
    cursor->pair.guess = cursor->next;
    cursor->next += walk.stride;
    cursor->has_new_head = cursor->left <= walk.stride;
    if (!cursor->has_new_head) {
        cursor->left -= walk.stride;
        cursor->guess.tail += walk.stride * (cursor->guess.length - cursor->guess.head_length);
        return true;
    }
    GLOBAL const Run *first = (GLOBAL const Run *)at_offset(batch, batch->runs);
    GLOBAL const Run *run = run_of(batch, cursor->pair);
    u32 guess = cursor->pair.guess, tails = run->tail_count;
    u32 end = run + 1 < first + batch->run_count ? run[1].first_guess : walk.guesses;
    cursor->left =
        min(end - guess, tails - (run->first_combination + guess - run->first_guess) % tails);
    cursor->guess = guess_bytes(batch, cursor->pair);
    return true;
}
