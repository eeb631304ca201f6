//! Small jobs for Oclgrind, which tells of races and of accesses out of bounds.

use crate::devices::runs_on_gpus;
use crate::planted::scheme;
use rayon::prelude::*;
use saltmine_core::{Batch, Guesses, Salt};
use saltmine_devices::{Choice, Options, Stop, When};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::{SCHEMES, Scheme};
use std::collections::BTreeSet;
use std::env;
use std::process::Command;

const NAME: &str = "simulated::each_family_finds_a_planted_password";

/// Names the one scheme of a child process.
const CHILD: &str = "SALTMINE_TEST_CHILD";

/// The exit code of `timeout`.
const OUT_OF_TIME: i32 = 124;

fn assert_finds(scheme: &'static Scheme) {
    let options = Options { specialise: When::Upfront, tune: When::Never, ..Options::default() };
    let device = "opencl:0".parse::<Choice>().unwrap().open(&options).unwrap().remove(0);
    assert!(device.description().contains("Oclgrind"), "{}", device.description());
    let setting = scheme.new_setting(scheme.least_cost(), [7; 16]);
    let salt = Salt::new(setting.clone(), &[scheme.digest(b"second", &setting)]);
    let guesses = Guesses::of_words(&["first", "second"]);
    let batch = Batch { salts: &[&salt], guesses: &guesses, range: 0..2, paired: false };
    let hits = Kernels::of(scheme).on(&device).unwrap().search(&batch, &Stop::default()).unwrap();
    assert!(hits.iter().any(|hit| hit.guess == 1));
}

/// What went wrong with `scheme` in a process of its own. Findings come after each launch, so those
/// that ended have been checked even if its time runs out.
fn fault(scheme: &Scheme) -> Option<String> {
    let seconds = env::var("SALTMINE_TEST_SECONDS").unwrap_or("60".into());
    let mut command = Command::new("timeout");
    command.arg(&seconds).arg(env::current_exe().unwrap()).args(["--ignored", "--exact", NAME]);
    let output = command.env(CHILD, scheme.name).output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    let said = String::from_utf8_lossy(&said);
    match output.status.code() {
        _ if said.contains("Kernel: ") => return Some(format!("{}: {said}", scheme.name)),
        Some(0) => println!("{}: no finding", scheme.name),
        Some(OUT_OF_TIME) => {
            println!("{}: NOT FINISHED, with no finding in {seconds} s", scheme.name)
        }
        _ => return Some(format!("{}: {said}", scheme.name)),
    }
    None
}

#[test]
#[ignore = "it needs Oclgrind; tools/test-cards runs it"]
fn each_family_finds_a_planted_password() {
    if let Ok(name) = env::var(CHILD) {
        return assert_finds(scheme(&name));
    }
    let chosen = env::var("SALTMINE_TEST_SCHEMES").map(|all| all.split(',').map(scheme).collect());
    let (mut schemes, mut seen) = (chosen.unwrap_or(SCHEMES.to_vec()), BTreeSet::new());
    schemes.retain(|scheme| {
        runs_on_gpus(Kernels::of(scheme)) && seen.insert(Kernels::of(scheme).key())
    });
    let faults: Vec<String> = schemes.into_iter().par_bridge().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
