/// Why a device could not do its work.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The device, its driver or its compiler is not there. The text says how to get it.
    #[error("{0}")]
    Missing(String),
    /// A call to the driver failed.
    #[error("{call} failed: {cause}")]
    Driver {
        /// What was being done.
        call: &'static str,
        /// The driver's answer.
        cause: String,
    },
    /// The device's compiler refused a kernel.
    #[error("a kernel did not compile:\n{0}")]
    Compile(String),
    /// Nothing was written for this kind of device.
    #[error("it has no GPU kernel")]
    NoKernel,
    /// The memory for a batch could not be had.
    #[error("out of memory")]
    OutOfMemory,
    /// The device computed something wrong.
    #[error("wrong result: {0}")]
    WrongResult(String),
    /// A thread panicked, which is a fault in the program and not in the device.
    #[error("a worker crashed: {0}")]
    Crashed(String),
    /// The work was given up because its [`Stop`](crate::Stop) fired.
    #[error("stopped")]
    Stopped,
}

/// The result of work on a device.
pub type Result<T> = std::result::Result<T, Error>;

/// Turns a panic in `work` into [`Error::Crashed`], so that nobody waits for it in vain.
pub fn contain_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let fixed = || panic.downcast_ref::<&str>().map(|text| text.to_string());
        Err(Error::Crashed(
            panic.downcast_ref::<String>().cloned().or_else(fixed).unwrap_or_default(),
        ))
    })
}
