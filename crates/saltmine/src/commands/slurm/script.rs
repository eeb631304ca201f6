//! The two batch scripts. File names reach them only quoted, and never in an `#SBATCH` line.

use super::arguments::Arguments;
use askama::Template;
use saltmine_engine::shards::Job;
use shell_quote::{Bash, Quote};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// In the job's folder, what the merge printed.
pub const RESULT: &str = "result.txt";

pub struct Scripts<'a> {
    pub program: PathBuf,
    pub job: &'a Job,
    /// The state folder, if shards are to take their command from the job, which has its secrets sealed.
    pub resumes_in: Option<&'a Path>,
    pub arguments: &'a Arguments,
    /// Options for `sbatch`: what a shard needs, and the user's own, which override those.
    pub needs: Vec<String>,
    pub options: Vec<String>,
}

#[derive(Template)]
#[template(path = "shards.sh", escape = "none")]
struct Shards<'a> {
    it: &'a Scripts<'a>,
}

#[derive(Template)]
#[template(path = "merge.sh", escape = "none")]
struct Merge<'a> {
    it: &'a Scripts<'a>,
}

impl Scripts<'_> {
    pub fn shards(&self) -> askama::Result<String> {
        Shards { it: self }.render()
    }

    pub fn merge(&self) -> askama::Result<String> {
        Merge { it: self }.render()
    }
}

fn quoted(word: impl AsRef<OsStr>) -> String {
    // As bytes, all but printable ASCII is escaped.
    Bash::quote(word.as_ref().as_encoded_bytes())
}

fn all_quoted(words: &[impl AsRef<OsStr>]) -> String {
    Vec::from_iter(words.iter().map(quoted)).join(" ")
}
