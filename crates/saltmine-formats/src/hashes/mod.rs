//! The stored hashes: one module for each scheme, or for a few that are written alike.

pub mod argon2;
pub mod atlassian;
pub mod bcrypt;
pub mod descrypt;
pub mod digests;
pub mod finalists;
pub mod lm;
pub mod md5crypt;
pub mod pbkdf2;
pub mod phpass;
pub mod scram;
pub mod scrypt;
pub mod shacrypt;
pub mod tripcode;
pub mod yescrypt;
