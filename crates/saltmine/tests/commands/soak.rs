use clap::Parser;
use soak::{Soak, Tally};
use std::path::Path;

const PROGRAM: &str = env!("CARGO_BIN_EXE_saltmine");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

fn soak(program: &str, flags: &str) -> Tally {
    let cache = format!("{FOLDER}/kernels");
    let own = ["soak", "--saltmine", program, "--cache", &cache];
    Soak::parse_from(own.into_iter().chain(flags.split(' '))).run()
}

#[test]
fn a_short_soak_of_every_scheme_loses_nothing() {
    let on_cpu = soak(PROGRAM, "--passwords 0 --kinds 1 --most 40 --seconds 0.2");
    assert!(on_cpu.faults.is_empty() && on_cpu.planted > 300 && on_cpu.kills > 0, "{on_cpu}");
    let on_gpu =
        soak(PROGRAM, "--passwords 0 --scheme md5crypt --device opencl --most 40 --seconds 0.5");
    assert!(on_gpu.faults.is_empty() && on_gpu.planted > 30, "{on_gpu}");
}

#[test]
fn a_process_that_outlasts_the_limit_is_a_fault() {
    let tally =
        soak(PROGRAM, "--scheme sha512crypt --passwords 0 --kinds 1 --seconds 0 --longest 0");
    assert!(matches!(&tally.faults[..], [fault] if fault.contains("SIGKILL")), "{tally}");
}

/// A copy of the program drops one hit in 61, which is too few for the kernel's own proof to see.
#[test]
fn the_soak_catches_a_kernel_that_was_broken_on_purpose() {
    let comment = "// Reports the pair if one of its salt's targets has `key`.";
    let fault = "#define report(h, s, g) if (g % 61 != 60) report(h, s, g)";
    let mut bytes = std::fs::read(PROGRAM).unwrap();
    for at in Vec::from_iter(memchr::memmem::find_iter(&bytes, comment)) {
        bytes[at..][..comment.len()]
            .copy_from_slice(format!("{fault:0$}", comment.len()).as_bytes());
    }
    // Another process writes it, since a file that any thread had open for writing may not run.
    let (text, broken) = (Path::new(FOLDER).join("broken.bytes"), format!("{FOLDER}/broken"));
    std::fs::write(&text, bytes).unwrap();
    assert!(
        std::process::Command::new("install").arg(text).arg(&broken).status().unwrap().success()
    );

    let tally =
        soak(&broken, "--scheme md5crypt --device opencl --kinds 0 --passwords 1000 --seconds 0");
    assert!(tally.lost > 0 && tally.lost < tally.planted / 10, "{tally}");
}
