// Any 32 pairs of a salt and a guess, which a thread takes into bitslice form itself.

KERNEL des_search(GLOBAL const Batch *batch, Lanes lanes, u32 encryptions, GLOBAL Hits *hits) {
    u32 first = 32 * thread_index();
    if (first >= lanes.count)
        return;

    // Loops over the hashes index this array, so that the others can stay in registers.
    u32 values[3][32];
    ROLLED for (u32 i = 0; i < 32; i++) {
        Pair pair = pair_of(batch, lanes, min(first + i, lanes.count - 1));
        u64 packed = pack(guess_bytes(batch, pair));
        values[0][i] = (u32)packed;
        values[1][i] = (u32)(packed >> 32);
        values[2][i] =
            IS_TRIPCODE ? tripcode_salt(packed) : salt_of(batch, pair)->parameters[SALT_PARAMETER];
    }
    Slices slices;
    load_slices(slices.password, values[0]);
    load_slices(slices.password + 32, values[1]);
    load_slices(slices.salt, values[2]);
    encrypt(&slices, encryptions);
    finish(&slices, values[0], values[1]);
    ROLLED for (u32 i = 0; i < 32 && first + i < lanes.count; i++) {
        Pair pair = pair_of(batch, lanes, first + i);
        if (is_wanted(batch, salt_of(batch, pair), values[0][i], values[1][i]))
            report(hits, pair.salt, pair.guess);
    }
}
