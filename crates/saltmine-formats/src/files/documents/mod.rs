//! Documents.

pub mod odf;
pub mod office;
pub mod pdf;

const SHORT_KEY: &str =
    "its key has only 40 bits, so other passwords than the one that was set may open it";
