//! A test account's password, which shows how a table was hashed.

use crate::output::{note, printable};
use anyhow::{Context, Result};
use saltmine_engine::Accounts;
use std::io::{self, IsTerminal};
use zeroize::Zeroizing;

/// Settles the column of the account in `known`, which is a name and perhaps a colon and its password.
pub fn settle(accounts: &mut Accounts, known: &str) -> Result<()> {
    let (name, password) = match known.split_once(':') {
        Some((name, password)) => (name, password.to_owned()),
        None => {
            let asked =
                rpassword::prompt_password(format!("The password of {}: ", printable(known)));
            (known, asked.context("--known needs NAME:PASSWORD where there is no terminal")?)
        }
    };
    let scheme = accounts.settle_by(name.as_bytes(), Zeroizing::new(password).as_bytes())?;
    note(format_args!("The password of {} shows that its scheme is {scheme}.", printable(name)));
    Ok(())
}

/// Offers to settle what no usual construction has opened, if someone is there to answer.
pub fn offer(accounts: &mut Accounts) -> Result<()> {
    while let Some(file) = accounts.unsettled_files().first()
        && io::stdin().is_terminal()
        && io::stderr().is_terminal()
    {
        let file = printable(&file.to_string_lossy()).into_owned();
        note(format_args!(
            "No usual way of salting opens an account of {file}. Name one whose password you know, or press Enter:"
        ));
        let mut name = String::new();
        io::stdin().read_line(&mut name)?;
        match name.trim() {
            "" => break,
            name => settle(accounts, name).unwrap_or_else(|error| note(format_args!("{error:#}"))),
        }
    }
    Ok(())
}
