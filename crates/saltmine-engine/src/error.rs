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
    /// The guesses cannot be read.
    #[error(transparent)]
    Candidates(#[from] saltmine_candidates::Error),
    /// A device that was asked for cannot be opened, or the last one has failed.
    #[error(transparent)]
    Device(#[from] saltmine_devices::Error),
}

/// The result of the engine's work.
pub type Result<T, E = Error> = std::result::Result<T, E>;

pub(crate) fn in_file<E: ToString>(path: &std::path::Path) -> impl Fn(E) -> Error {
    |cause| Error::File { path: path.to_owned(), cause: cause.to_string() }
}
