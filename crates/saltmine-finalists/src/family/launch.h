// The steps from `first` up to `end` of a task, for groups of so many hashes.
typedef struct {
    u64 first, end;
    u32 task[3], hashes;
} Launch;
