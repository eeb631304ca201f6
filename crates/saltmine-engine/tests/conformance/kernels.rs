//! Every kernel compiles for CUDA. NVRTC needs no GPU.

use crate::devices::{compiled_schemes, is_thorough};
use saltmine_devices::gpu::{Info, Nvrtc};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::Kdf;

#[test]
fn every_kernel_compiles_for_cuda_without_warnings_or_spills() {
    let nvrtc = Nvrtc::load().expect("NVRTC is needed (tools/test installs it)");
    let mut seen = std::collections::HashSet::new();
    for scheme in compiled_schemes() {
        // Only the crypts' programs differ much by length.
        let lengths: &[usize] =
            if is_thorough() || matches!(scheme.kdf, Kdf::Crypt(_)) { &[7, 20] } else { &[7] };
        for (name, source) in
            lengths.iter().flat_map(|&n| Kernels::of(scheme).programs(&Info::example(), n))
        {
            if !seen.insert(source.text().to_owned()) {
                continue;
            }
            let binary = nvrtc.compile(&source, "sm_90").unwrap_or_else(|error| panic!("{error}"));
            assert!(!binary.log.contains("warning"), "{scheme:?} {name}: {}", binary.log);
            assert!(!binary.usage().is_empty(), "{}", binary.log);
            for usage in binary.usage() {
                assert_eq!(usage.spilled_bytes, 0, "{scheme:?} {name}: {usage:?}");
            }
        }
    }
}
