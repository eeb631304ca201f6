//! The searchers under test.

use saltmine_devices::gpu::Gpu;
use saltmine_devices::{Choice, Cpu, Device, Options, When};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::{Kdf, SCHEMES, Scheme};
use saltmine_search::Searcher;
use std::path::Path;
use std::sync::Arc;

/// Whether a GPU was named, whose machine has time for more programs.
pub fn is_thorough() -> bool {
    std::env::var_os("SALTMINE_TEST_GPU").is_some()
}

/// The schemes whose every program is compiled. Expressions share their C, so a few stand for all.
pub fn compiled_schemes() -> impl Iterator<Item = &'static Scheme> {
    let few = ["mssql2005", "mysql-old", "cisco-asa", "sha3-256", "sha1crypt"];
    let is_expression = |scheme: &Scheme| matches!(scheme.kdf, Kdf::Expression(_));
    SCHEMES
        .iter()
        .copied()
        .filter(move |scheme| !is_expression(scheme) || few.contains(&scheme.name) || is_thorough())
}

pub fn gpu(specialise: When) -> Arc<Gpu> {
    gpu_with(specialise, When::Never)
}

pub fn gpu_with(specialise: When, tune: When) -> Arc<Gpu> {
    let name = std::env::var("SALTMINE_TEST_GPU").unwrap_or("opencl:0".into());
    let cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels"));
    let options = Options { cache, specialise, tune, ..Options::default() };
    match name.parse::<Choice>().and_then(|choice| choice.open(&options)).as_deref() {
        Ok([Device::Gpu(gpu), ..]) => gpu.clone(),
        Ok(_) => panic!("{name} is not a GPU"),
        Err(error) => panic!("{name} is needed (tools/test installs PoCL): {error}"),
    }
}

/// One searcher for each instruction set and interleave.
pub fn on_every_cpu_variant(scheme: &'static Scheme) -> Vec<Box<dyn Searcher>> {
    cpu_variants_of(Kernels::of(scheme))
}

fn cpu_variants_of(kernels: Kernels) -> Vec<Box<dyn Searcher>> {
    let cpu = Cpu::new(&Options::default());
    let mut searchers: Vec<Box<dyn Searcher>> = Vec::new();
    for &set in &cpu.instruction_sets {
        for variant in 0..6 {
            let only = Cpu { instruction_sets: vec![set], variant: Some(variant), ..cpu.clone() };
            let searcher = kernels.on(&Device::Cpu(only)).unwrap();
            if searchers.iter().all(|other| other.variant() != searcher.variant()) {
                searchers.push(searcher);
            }
        }
    }
    searchers
}

pub fn on_gpu(scheme: &'static Scheme, specialise: When) -> Box<dyn Searcher> {
    Kernels::of(scheme).on(&Device::Gpu(gpu(specialise))).unwrap()
}

pub fn runs_on_gpus(kernels: Kernels) -> bool {
    !matches!(kernels.key().0, Kdf::Custom(_))
}

/// Every CPU variant, and the GPU's general kernels.
pub fn everywhere(scheme: &'static Scheme) -> Vec<Box<dyn Searcher>> {
    searchers_of(Kernels::of(scheme))
}

pub fn searchers_of(kernels: Kernels) -> Vec<Box<dyn Searcher>> {
    let on_gpu = runs_on_gpus(kernels).then(|| kernels.on(&Device::Gpu(gpu(When::Never))).unwrap());
    cpu_variants_of(kernels).into_iter().chain(on_gpu).collect()
}

#[test]
fn pieces_of_any_size_reach_the_device_end_to_end() {
    let (gpu, mut rng) = (gpu(When::Never), fastrand::Rng::with_seed(1));
    for sizes in [&[1][..], &[2 << 20], &[0, 7, 5 << 20, 0, (2 << 20) - 1, 1, 3, 0], &[9001; 700]] {
        let mut pieces = Vec::from_iter(sizes.iter().map(|&size| vec![0; size]));
        pieces.iter_mut().for_each(|piece| rng.fill(piece));
        let (buffer, whole) = (gpu.buffer_of_pieces(&pieces).unwrap(), pieces.concat());
        assert!(buffer.read::<u8>(whole.len()).unwrap() == whole);
    }
}
