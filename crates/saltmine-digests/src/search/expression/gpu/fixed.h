// A pair's password and salt in registers, for a circuit. Each has a word more than it fills.

typedef struct {
    u32 password[PASSWORD_BYTES / 4 + 1], salt[SALT_BYTES / 4 + 1], registers[REGISTERS];
} Inputs;

// A salt is aligned, and more of the batch follows it.
INLINE void load_salt(u32 *salt, GLOBAL const Batch *batch, Pair pair) {
    GLOBAL const u32 *words = (GLOBAL const u32 *)salt_bytes(batch, pair).head;
    UNROLL for (int i = 0; 4 * i < SALT_BYTES; i++) salt[i] = words[i];
}

INLINE void load_inputs(Inputs *inputs, GLOBAL const Batch *batch, Pair pair) {
    Bytes guess = guess_bytes(batch, pair);
    UNROLL for (int i = 0; i < PASSWORD_BYTES; i++) inputs->password[i / 4] =
        (i % 4 ? inputs->password[i / 4] : 0) | byte_at(guess, i) << 8 * (i % 4);
    load_salt(inputs->salt, batch, pair);
    prepare(inputs->registers, inputs->password, inputs->salt);
}

INLINE void evaluate(u32 *value, Inputs *inputs, const u32 *last) {
    circuit(value, inputs->registers, inputs->password, inputs->salt, last);
}
