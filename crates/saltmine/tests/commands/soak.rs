use clap::Parser;
use soak::{Soak, Tally};

const PROGRAM: &str = env!("CARGO_BIN_EXE_saltmine");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

fn soak(flags: &str) -> Tally {
    let cache = format!("{FOLDER}/kernels");
    let own = ["soak", "--saltmine", PROGRAM, "--cache", &cache];
    Soak::parse_from(own.into_iter().chain(flags.split(' '))).run()
}

#[test]
fn a_short_soak_of_every_scheme_loses_nothing() {
    let on_cpu = soak("--passwords 0 --kinds 1 --most 20 --seconds 0.1 --jobs 2");
    assert!(on_cpu.faults.is_empty() && on_cpu.planted > 300 && on_cpu.kills > 0, "{on_cpu}");
    let on_gpu = soak("--passwords 0 --scheme md5crypt --device opencl --most 40 --seconds 0.5");
    assert!(on_gpu.faults.is_empty() && on_gpu.planted > 30, "{on_gpu}");
}

#[test]
fn a_process_that_outlasts_the_limit_is_a_fault() {
    let tally = soak("--scheme sha512crypt --passwords 0 --kinds 1 --seconds 0 --longest 0");
    assert!(matches!(&tally.faults[..], [fault] if fault.contains("SIGKILL")), "{tally}");
}
