//! The command line, as a user meets it.

mod archive;
mod audit;
mod constructions;
mod cost;
mod crack;
mod des;
mod exports;
mod forget;
mod guide;
mod locked;
mod others;
mod pasted;
mod policy;
mod report;
mod resume;
mod scratch;
mod secrets;
mod shards;
mod slurm;
mod soak;
mod sources;
mod store;
mod upgrade;
mod verdicts;
mod windows;
mod zip;
