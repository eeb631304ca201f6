//! The command line, as a user meets it.

mod audit;
mod crack;
mod others;
mod scratch;
