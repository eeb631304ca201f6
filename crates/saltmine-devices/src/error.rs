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
    /// The memory for a batch could not be had.
    #[error("out of memory")]
    OutOfMemory,
    /// The device computed something wrong.
    #[error("wrong result: {0}")]
    WrongResult(String),
    /// The work was given up because its [`Stop`](crate::Stop) fired.
    #[error("stopped")]
    Stopped,
}

/// The result of work on a device.
pub type Result<T> = std::result::Result<T, Error>;
