//! The `saltmine` command.

#[expect(unsafe_code)]
fn main() {
    // Two threads share a card. Six more queues would take a sixth of a second to set up and end.
    const QUEUES: &str = "CUDA_DEVICE_MAX_CONNECTIONS";
    if std::env::var_os(QUEUES).is_none() {
        // SAFETY: there is no other thread yet.
        unsafe { std::env::set_var(QUEUES, "2") };
    }
    saltmine::main(None)
}
