//! Tells the code how far it is optimised, which decides the stack that kernels take.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let level = std::env::var("OPT_LEVEL").expect("cargo sets it");
    println!("cargo::rustc-env=OPT_LEVEL={level}");
}
