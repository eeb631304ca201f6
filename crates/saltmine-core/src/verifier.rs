//! The exact test, for a password that is known only by decrypting.

use crate::Setting;
use std::{fmt, io};

/// Some of a locked file's content. It is asked only about the guesses that pass the filter, and
/// rejects most of those. A stored hash needs none, since its whole digest is the exact test.
pub trait Verifier: fmt::Debug + Send + Sync {
    /// Whether `password` opens it. An error is a file that can no longer be read.
    fn opens(&self, password: &[u8], setting: &Setting) -> io::Result<bool>;

    /// Whether its password is no longer wanted once its file's other hashes have opened.
    fn is_dispensable(&self) -> bool {
        false
    }

    /// The hash's text.
    fn text(&self, setting: &Setting, digest: &[u8]) -> String;

    /// What tells it from other content in a store.
    fn identity(&self, setting: &Setting, digest: &[u8]) -> Vec<u8> {
        self.text(setting, digest).into()
    }
}
