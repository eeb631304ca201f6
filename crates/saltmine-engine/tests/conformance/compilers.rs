//! Every program and variant, compiled for the cards that no test runs on.

use crate::devices::compiled_schemes;
use rayon::prelude::*;
use saltmine_candidates::Rules;
use saltmine_devices::gpu::{Api, Info, Nvrtc, Source};
use saltmine_engine::kernels::Kernels;
use std::collections::HashSet;
use std::process::Command;

/// Fails with the programs for `card` that `compile` refuses, or that do not fit its shared memory.
fn assert_all_compile(card: &Info, compile: impl Fn(&Source) -> Result<(), String> + Sync) {
    let (mut programs, mut seen) = (Vec::new(), HashSet::new());
    for scheme in compiled_schemes() {
        let kernels = Kernels::of(scheme);
        let rules = kernels.rule_program(card, &Rules::default()).map(|own| ("rules", own));
        let variants = kernels.variants(card).into_iter().map(|own| ("a variant", own));
        let all = kernels.programs(card, 8).into_iter().chain(rules).chain(variants);
        let new = all.filter(|(_, source)| seen.insert(source.text().to_owned()));
        programs.extend(new.map(|(name, source)| (format!("{}, {name}", scheme.name), source)));
    }
    let failure = |(name, source): &(String, Source)| match source.shared_bytes_on(card) {
        bytes if bytes > card.shared_per_group => Some(format!("{name}: it takes {bytes} bytes")),
        _ => compile(source).err().map(|error| format!("{name}: {error}")),
    };
    let failures: Vec<String> = programs.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    println!("{} programs compile for {}.", programs.len(), card.name);
}

fn card(name: &str, kibibytes: usize) -> Info {
    let shared = kibibytes << 10;
    Info { name: name.into(), shared_per_group: shared, shared_per_unit: shared, ..Info::example() }
}

fn for_amd(processor: &str) {
    let card =
        Info { api: Api::OpenCl, is_nvidia: false, shared_reserve: 0, ..card(processor, 64) };
    assert_all_compile(&card, |source| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, source.text()).unwrap();
        let output = Command::new(std::env::var("SALTMINE_TEST_CLANG").unwrap_or("clang".into()))
            .args(
                "-x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -nogpulib -O2 -S -o /dev/null"
                    .split(' '),
            )
            .arg(format!("-mcpu={processor}"))
            .arg(file.path())
            .output()
            .expect("clang is needed (tools/test-cards installs it)");
        output.status.success().then_some(()).ok_or(String::from_utf8_lossy(&output.stderr).into())
    });
}

fn for_nvidia(capability: i32, kibibytes: usize) {
    let (nvrtc, architecture) = Nvrtc::load_for(13, capability).unwrap();
    assert_all_compile(&card(&architecture, kibibytes), |source| {
        nvrtc.compile(source, &architecture).map(drop).map_err(|error| error.to_string())
    });
}

macro_rules! tests {
    ($($name:ident: $test:expr,)*) => {$(
        #[test]
        #[ignore = "it takes minutes; tools/test-cards runs it"]
        fn $name() {
            $test
        }
    )*};
}

tests! {
    amd_gfx906: for_amd("gfx906"),
    amd_gfx1030: for_amd("gfx1030"),
    amd_gfx1100: for_amd("gfx1100"),
    nvidia_maxwell: for_nvidia(50, 48),
    nvidia_pascal: for_nvidia(61, 48),
    nvidia_volta: for_nvidia(70, 96),
    nvidia_turing: for_nvidia(75, 64),
    nvidia_ampere: for_nvidia(86, 99),
    nvidia_ada: for_nvidia(89, 99),
    nvidia_hopper: for_nvidia(90, 227),
    nvidia_blackwell: for_nvidia(120, 99),
}
