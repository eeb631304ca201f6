//! A folder of its own to run saltmine in.

use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};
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

/// The NT hash, in lower case.
pub fn nt(password: &str) -> String {
    crypt(password, "$3$")[4..].into()
}

/// A line as pwdump writes it.
pub fn pwdump(name: &str, rid: usize, password: &str) -> String {
    format!("{name}:{rid}:aad3b435b51404eeaad3b435b51404ee:{}:::\n", nt(password))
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
        // A build for another system comes through a script.
        let program = std::env::var_os("SALTMINE_UNDER_TEST");
        let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_saltmine").into()));
        command.args(arguments.split(' ')).current_dir(&self.0).env("SALTMINE_STATE", "state");
        command.env("SALTMINE_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels"));
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        Finished::of(self.command(arguments).output().unwrap())
    }

    /// Runs a line of shell, in which `saltmine` is the program under test.
    pub fn shell(&self, line: &str) -> Finished {
        let like = self.command("");
        let folder = Path::new(like.get_program()).parent().unwrap().display();
        let mut command = Command::new("bash");
        command
            .args(["-o", "pipefail", "-c", line])
            .current_dir(&self.0)
            .env("HOME", self.0.path());
        command.envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
        command.env("PATH", format!("{folder}:{}:/usr/sbin", std::env::var("PATH").unwrap()));
        Finished::of(command.output().unwrap())
    }

    /// What a line of shell prints, which must succeed.
    pub fn ok(&self, line: &str) -> String {
        let Finished { code, out, err } = self.shell(line);
        assert_eq!(
            code, 0,
            "{line}\n{out}{err}\n(tools/test installs the programs that tests need)"
        );
        out
    }

    /// Those of `texts` that some file in the state folder holds, as text or as JSON's list of bytes.
    pub fn stored<'a, const N: usize>(&self, texts: [&'a str; N]) -> Vec<&'a str> {
        let all = Command::new("find")
            .args(["state", "-type", "f", "-exec", "cat", "{}", "+"])
            .current_dir(&self.0)
            .output();
        let all = String::from_utf8_lossy(&all.unwrap().stdout).into_owned();
        let numbers =
            |text: &str| Vec::from_iter(text.bytes().map(|byte| byte.to_string())).join(",");
        texts
            .into_iter()
            .filter(|text| all.contains(text) || all.contains(&numbers(text)))
            .collect()
    }

    /// How many rows one of the store's tables has.
    pub fn rows(&self, table: &str) -> u32 {
        let store = rusqlite::Connection::open(self.0.path().join("state/saltmine.db")).unwrap();
        store.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.0.path().join(name)).unwrap()).into()
    }
}

/// Lines of `name:hash`, each hash with a salt of its own.
pub fn hashes(accounts: &[(&str, &str)]) -> String {
    accounts
        .iter()
        .map(|(name, password)| format!("{name}:{}\n", crypt(password, &format!("$1${name}"))))
        .collect()
}

impl Finished {
    fn of(output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        let code = output.status.code().unwrap_or_else(|| panic!("it ended by {}", output.status));
        Self { code, out, err }
    }

    /// One field of every account.
    pub fn each(&self, field: &str) -> Vec<Value> {
        self.json()["accounts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|account| account[field].clone())
            .collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    pub fn sorted_lines(&self) -> Vec<&str> {
        let mut lines: Vec<&str> = self.out.lines().collect();
        lines.sort_unstable();
        lines
    }
}
