use super::Exit;
use crate::setting::{new_setting, read_setting};
use crate::{flags, output};
use anyhow::{Context, Result, ensure};
use saltmine_candidates::{Lines, escape};
use saltmine_engine::Limits;
use saltmine_formats::{Hash, MAX_PASSWORD, Scheme};
use std::io;
use std::ops::ControlFlow;

#[derive(clap::Args)]
pub struct MakeHash {
    /// The passwords; without any, the lines of standard input, which other users cannot see
    #[arg(value_name = "PASSWORD")]
    passwords: Vec<String>,
    /// The scheme, with a random salt for each password
    #[arg(long, value_name = "NAME", value_parser = flags::scheme, required_unless_present = "setting")]
    scheme: Option<&'static Scheme>,
    /// Its cost, as `saltmine schemes` lists them
    #[arg(long, conflicts_with = "setting")]
    cost: Option<u32>,
    /// Scheme, cost and salt as a hash begins, such as '$6$rounds=8000$pepper'
    #[arg(long)]
    setting: Option<String>,
}

impl MakeHash {
    pub fn run(self) -> Result<Exit> {
        let limits = Limits::new(None);
        let print = |line: Option<&[u8]>| -> Result<()> {
            let password =
                line.map(escape::decode).filter(|password| password.len() <= MAX_PASSWORD);
            let password = password
                .with_context(|| format!("a password is longer than {MAX_PASSWORD} bytes"))?;
            let (scheme, setting) = match (self.scheme, &self.setting) {
                (Some(scheme), None) => (scheme, new_setting(scheme, self.cost)?),
                (scheme, text) => read_setting(scheme, text.as_deref().unwrap_or_default())?,
            };
            ensure!(
                !scheme.extras.is_of_files,
                "{scheme} stands for locked files, which only their own programs write"
            );
            limits.check(setting.kdf.cost())?;
            Ok(output::line(Hash::new(scheme, &password, setting))?)
        };
        self.passwords.iter().try_for_each(|password| print(Some(password.as_bytes())))?;
        if self.passwords.is_empty() {
            let mut last = None;
            Lines::new(io::stdin(), 4 * MAX_PASSWORD).visit(|line| {
                if last.insert(print(line)).is_ok() {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })?;
            ensure!(last.transpose()?.is_some(), "no password was given");
        }
        Ok(Exit::Success)
    }
}
