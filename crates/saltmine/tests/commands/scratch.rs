//! A folder of its own to run saltmine in.

use serde_json::Value;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub struct Scratch(pub TempDir);

pub struct Finished {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn crypt(password: impl AsRef<[u8]>, setting: &str) -> String {
    xcrypt::crypt(password.as_ref(), setting).unwrap()
}

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    /// Arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_saltmine"));
        command.args(arguments.split(' ')).current_dir(&self.0).env("SALTMINE_STATE", "state");
        command.env("SALTMINE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels"));
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        let output = self.command(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Finished { code: output.status.code().unwrap(), out, err }
    }
}

impl Finished {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    pub fn sorted_lines(&self) -> Vec<&str> {
        let mut lines: Vec<&str> = self.out.lines().collect();
        lines.sort_unstable();
        lines
    }
}
