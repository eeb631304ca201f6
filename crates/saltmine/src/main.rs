//! The `saltmine` command.

/// A million accounts are many small allocations, which this packs tighter and hands back sooner.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    saltmine::main(None)
}
