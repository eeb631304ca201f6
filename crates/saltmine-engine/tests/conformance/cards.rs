//! Cards that are smaller or older than those that the tests run on.

use crate::devices::{gpu, gpu_with};
use crate::planted::{Planted, password, salt, scheme};
use fastrand::Rng;
use saltmine_devices::Device;
use saltmine_devices::When;
use saltmine_devices::gpu::{Info, Nvrtc, Source};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::SCHEMES;
use std::sync::Arc;

#[test]
fn every_program_fits_the_shared_memory_of_every_card() {
    // OpenCL promises 32 KiB, and NVIDIA's leaves 16 bytes less than it reports.
    let sizes = [32, 48, 64, 96, 99, 128, 163, 227].map(|size: usize| size << 10);
    for shared in sizes.into_iter().flat_map(|size| [size, size - 16]) {
        for is_nvidia in [false, true] {
            let card = Info { shared_per_group: shared, is_nvidia, ..Info::example() };
            for scheme in SCHEMES {
                for (name, source) in Kernels::of(scheme).programs(&card, 8) {
                    let bytes = source.shared_bytes_on(&card);
                    assert!(bytes <= shared, "{scheme:?} {name} takes {bytes} on {card:?}");
                }
            }
        }
    }
}

#[test]
fn schemes_with_boxes_find_their_passwords_in_little_shared_memory() {
    let rng = &mut Rng::with_seed(1);
    for (name, costs, shared) in [
        ("yescrypt", "$y$j35$", 64 << 10),
        ("yescrypt", "$y$j35$", 32 << 10),
        ("bcrypt", "$2b$04$", (32 << 10) - 16),
    ] {
        let mut gpu = gpu(When::Never);
        let info = &mut Arc::get_mut(&mut gpu).unwrap().info;
        (info.is_card, info.shared_per_group) = (true, info.shared_per_group.min(shared));
        // Enough for several groups, and a last one that is not full.
        let case = |_| (password(rng, 9), format!("{costs}{}.", salt(rng, 21)));
        let searcher = Kernels::of(scheme(name)).on(&Device::Gpu(gpu.clone())).unwrap();
        Planted::new((0..11).map(case)).assert_found_by(&*searcher, true);
    }
}

#[test]
fn the_inline_ptx_compiles_for_the_oldest_card() {
    let (nvrtc, architecture) =
        Nvrtc::load_for(12, 50).expect("NVRTC 12 is needed (tools/test installs it)");
    let quick = ["bcrypt", "yescrypt", "scrypt", "catena-dragonfly"];
    let programs =
        quick.into_iter().flat_map(|name| Kernels::of(scheme(name)).programs(&Info::example(), 8));
    // What only schemes use that take long to compile.
    let rest = Source::default().code(
        "KERNEL rest(GLOBAL u32 *x) {
            keep_in_step();
            x[0] = multiply_add(flip_aside(x[0], sign_of(x[1]), x[1]), pick_bytes(x[2], x[3]), 1);
        }",
    );
    for (name, source) in programs.chain([("rest", rest)]) {
        nvrtc.compile(&source, &architecture).unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

/// The limits are those of a card of 8 GB, and of one that shares a laptop's memory. The tuner
/// keeps a variant only once that has found planted passwords.
#[test]
#[ignore = "PoCL takes minutes over the variants; tools/test-cards runs it"]
fn the_tuner_keeps_within_a_small_cards_limits() {
    let rng = &mut Rng::with_seed(1);
    for (memory, max_allocation, shared) in
        [(8 << 30, 2 << 30, 64 << 10), (1 << 30, 256 << 20, 32 << 10)]
    {
        for (name, costs) in
            [("yescrypt", "$y$j35$"), ("scrypt", "$7$4U..../...."), ("bcrypt", "$2b$04$")]
        {
            let mut gpu = gpu_with(When::Never, When::Upfront);
            let info = &mut Arc::get_mut(&mut gpu).unwrap().info;
            (info.memory, info.max_allocation) = (memory, max_allocation);
            (info.shared_per_group, info.shared_per_unit) = (shared, shared);
            (info.is_card, info.units, info.name) = (true, 1, format!("{shared}"));
            let (kernels, device) = (Kernels::of(scheme(name)), Device::Gpu(gpu.clone()));
            let searcher = kernels.on(&device).unwrap();
            assert!(searcher.trials().len() > 2, "{name}");
            let case = |_| (password(rng, 9), format!("{costs}{}.", salt(rng, 21)));
            Planted::new((0..11).map(case)).assert_found_by(&*searcher, true);

            let usual = scheme(name).new_setting(scheme(name).usual_cost(), [0; 16]);
            let (width, each) = (searcher.width(&usual) as u64, usual.kdf.cost().memory);
            // scrypt may store as little as an eighth of its blocks.
            assert!(
                width > 0 && width * each / if name == "scrypt" { 8 } else { 1 } <= memory,
                "{name}: {width}"
            );
        }
    }
}
