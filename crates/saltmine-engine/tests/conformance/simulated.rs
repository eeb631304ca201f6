//! Small jobs for Oclgrind, which tells of races and of accesses out of bounds.

use crate::devices::runs_on_gpus;
use crate::planted::scheme;
use saltmine_core::{Batch, Guesses, Salt};
use saltmine_devices::{Choice, Options, Stop, When};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::SCHEMES;
use std::collections::BTreeSet;

#[test]
#[ignore = "it needs Oclgrind; tools/test-cards runs it"]
fn each_family_finds_a_planted_password() {
    let options = Options { specialise: When::Upfront, tune: When::Never, ..Options::default() };
    let device = "opencl:0".parse::<Choice>().unwrap().open(&options).unwrap().remove(0);
    assert!(device.description().contains("Oclgrind"), "{}", device.description());
    let chosen =
        std::env::var("SALTMINE_TEST_SCHEMES").map(|names| names.split(',').map(scheme).collect());
    let mut seen = BTreeSet::new();
    for scheme in chosen.unwrap_or(SCHEMES.to_vec()) {
        let (kernels, setting) =
            (Kernels::of(scheme), scheme.new_setting(scheme.least_cost(), [7; 16]));
        if !runs_on_gpus(kernels) || !seen.insert(kernels.key()) {
            continue;
        }
        eprintln!("{}", scheme.name);
        let salt = Salt::new(setting.clone(), &[scheme.digest(b"second", &setting)]);
        let guesses = Guesses::of_words(&["first", "second"]);
        let batch = Batch { salts: &[&salt], guesses: &guesses, range: 0..2, paired: false };
        let hits = kernels.on(&device).unwrap().search(&batch, &Stop::default()).unwrap();
        assert!(hits.iter().any(|hit| hit.guess == 1), "{}", scheme.name);
    }
}
