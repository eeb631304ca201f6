INLINE u64 final_key(word *derived, Bytes salt) {
    return key_of(derived) ^ key_of(derived + 2) ^ key_of(derived + 4) ^ key_of(derived + 6);
}
