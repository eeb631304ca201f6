// SunMD5's three kernels. A lane keeps its digest, and each word of all lanes lies together.

#define EACH_WORD UNROLL for (u32 i = 0; i < DIGEST_WORDS; i++)
#define KEPT state[i * lanes.count + lane]
#define WHOLE_BLOCKS (SPEECH_END / BLOCK_BYTES)

// The speech, after room for a digest.
TABLE word speech[] = {SPEECH_WORDS};

KERNEL sunmd5_start(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first,
                    u32 end) {
    u32 lane = first + thread_index();
    if (lane >= end)
        return;
    Pair pair = pair_of(batch, lanes, lane);
    word text[WORDS(MAX_PASSWORD)], digest[DIGEST_WORDS];
    Hasher hasher;
    begin(&hasher);
    ROLLED for (u32 part = 0; part < 2; part++) {
        Bytes bytes = part ? salt_bytes(batch, pair) : guess_bytes(batch, pair);
        load_text(text, bytes);
        update(&hasher, text, bytes.length);
    }
    finish(&hasher, digest);
    EACH_WORD KEPT = digest[i];
}

INLINE u32 byte_of(const word *digest, u32 index) {
    bool is_late = index & 8;
    return pick_from_two(is_late ? digest[2] : digest[0], is_late ? digest[3] : digest[1],
                         index & 7) &
           255;
}

INLINE u32 bit_of(const word *digest, u32 index) {
    return byte_of(digest, index / 8) >> index % 8 & 1;
}

// The core has the same function.
INLINE bool toss(const word *digest, u32 round) {
    u32 coin = 0;
    ROLLED for (u32 start = 0; start <= 8; start += 8) {
        u32 first = start + bit_of(digest, round + 8 * start), chosen = 0;
        UNROLL for (u32 i = 0; i < 7; i++) {
            u32 a = byte_of(digest, first + i), b = byte_of(digest, first + i + 3);
            chosen |= bit_of(digest, byte_of(digest, a >> b % 5) >> (b >> a % 8 & 1)) << i;
        }
        coin ^= bit_of(digest, chosen);
    }
    return coin;
}

KERNEL sunmd5_loop(GLOBAL const Batch *batch, Lanes lanes, GLOBAL word *state, u32 first, u32 end) {
    u32 lane = thread_index();
    if (lane >= lanes.count)
        return;
    end = min(end, salt_of(batch, pair_of(batch, lanes, lane))->rounds);
    word digest[DIGEST_WORDS], next[DIGEST_WORDS], rest[34];
    EACH_WORD digest[i] = KEPT;
    ROLLED for (u32 round = first; round < end; round++) {
        bool has_speech = toss(digest, round);
        word working[DIGEST_WORDS], block[16];
        reset(working);
        ROLLED for (u32 number = 0; has_speech && number < WHOLE_BLOCKS; number++) {
            UNROLL for (u32 i = 0; i < 16; i++) block[i] = i < DIGEST_WORDS && number == 0
                                                               ? digest[i % DIGEST_WORDS]
                                                               : speech[16 * number + i];
            compress(working, block);
        }
        UNROLL for (u32 i = 0; i < 16; i++) rest[i] =
            has_speech ? speech[16 * WHOLE_BLOCKS + i] : digest[i % DIGEST_WORDS];
        u32 length = has_speech ? SPEECH_END % BLOCK_BYTES : DIGEST_BYTES;
        for (u32 left = round; left >= 10; left /= 10)
            length++;
        u32 place = length++, left = round;
        do
            ((u8 *)rest)[place--] = '0' + left % 10;
        while (left /= 10);
        EACH_WORD next[i] = working[i];
        compress_last(next, rest, length, length + has_speech * WHOLE_BLOCKS * BLOCK_BYTES);
        EACH_WORD digest[i] = next[i];
    }
    EACH_WORD KEPT = digest[i];
}

KERNEL sunmd5_finish(GLOBAL const Batch *batch, Lanes lanes, GLOBAL const word *state,
                     GLOBAL Hits *hits) {
    u32 lane = thread_index();
    if (lane >= lanes.count)
        return;
    word digest[DIGEST_WORDS];
    EACH_WORD digest[i] = KEPT;
    compare(batch, pair_of(batch, lanes, lane), key_of(digest), hits);
}
