use std::path::PathBuf;

/// Why a job cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file cannot be used.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A locked file that was read at the start no longer can be.
    #[error(transparent)]
    Content(std::io::Error),
    /// An account that was named is in no file.
    #[error("no account is called {0}")]
    NoAccount(String),
    /// The guesses cannot be read.
    #[error(transparent)]
    Candidates(#[from] saltmine_candidates::Error),
    /// A device that was asked for cannot be opened, the last one has failed, or a worker crashed.
    #[error(transparent)]
    Device(#[from] saltmine_devices::Error),
}

/// The result of the engine's work.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn in_file<E: ToString>(path: &std::path::Path) -> impl Fn(E) -> Error {
    |cause| Error::File { path: path.to_owned(), cause: cause.to_string() }
}
