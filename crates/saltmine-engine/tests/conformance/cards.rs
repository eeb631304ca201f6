//! Cards that are smaller or older than those that the tests run on.

use crate::devices::gpu;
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
