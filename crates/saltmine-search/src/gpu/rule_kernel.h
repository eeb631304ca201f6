// What the kernels that apply rules have in common. Each is called `try_rules`, and takes the batch
// of words, the rules' code, a Share and the hits. A hit's guess is the word's number and the
// rule's.
//
// `NAMED(apply)(steps, end, text, length)` changes a text of up to ROOM bytes, which is aligned to
// four and lies in SPACE. It returns the new length or REJECTED; or UNFINISHED, if ROOM is under
// 256.

#define FAR_WORDS 64

// Threads count through the words, and then through the slices of the rules. So neighbours have
// words of one length and the same rule, and seldom diverge.
typedef struct {
    u32 first, end, words, rules, slice, salts;
} Share;

// Spells a guess in private memory, which is slow and large enough.
INLINE u32 spell_far(Bytes original, GLOBAL const u32 *code, u32 rule, u8 *text) {
    ROLLED for (u32 i = 0; i < original.length; i++) text[i] = byte_at(original, i);
    return apply_far(code + code[rule], code + code[rule + 1], text, original.length);
}
