//! SQL as databases dump it. It is read as a stream, and only the statements that hold rows or define
//! users are understood.

mod tables;
mod tokens;
mod users;

use super::source::{Bid, Input, Source};
use super::{ReadOptions, Sink};
use std::io;
use std::ops::ControlFlow::Continue;
use tables::Tables;
use tokens::{Dialect, Token, Tokens, is_space};
use users::Users;

/// What a dump's first statements begin with.
const STARTS: [&str; 25] = [
    "CREATE USER ",
    "CREATE ROLE ",
    "CREATE LOGIN ",
    "CREATE TABLE ",
    "CREATE DATABASE ",
    "CREATE OR REPLACE ",
    "ALTER USER ",
    "ALTER ROLE ",
    "ALTER LOGIN ",
    "GRANT USAGE ON ",
    "GRANT ALL ",
    "INSERT INTO ",
    "INSERT IGNORE ",
    "INSERT [",
    "REPLACE INTO ",
    "DROP TABLE ",
    "SET default_",
    "SET statement_",
    "SET SQL_",
    "SET NAMES ",
    "BEGIN TRANSACTION",
    "PRAGMA ",
    "/*!",
    "/*M!",
    "\\restrict ",
];
/// So many lines of a shell's output may come first.
const MOST_OTHER_LINES: usize = 12;

pub static SOURCE: Source =
    Source { name: "SQL", bid: |input| Bid::Syntax.only_if(is_sql(input)), read };

fn is_sql(input: &Input<'_>) -> bool {
    let is_start = |line: &[u8]| {
        let text = String::from_utf8_lossy(line);
        let spaced = Vec::from_iter(text.split(is_space).filter(|word| !word.is_empty())).join(" ");
        let line = spaced.as_bytes();
        // `mysql` prints a statement in a box, or after its heading.
        let line = line.strip_prefix(b"| ").unwrap_or(line);
        let begins = |start: &&str| {
            line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        };
        STARTS.iter().any(begins) || line.starts_with(b"COPY ") && line.ends_with(b"FROM stdin;")
    };
    let lines = input.head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let is_json = input.head.trim_ascii_start().starts_with(b"[")
        || input.head.starts_with(b"{")
        || input.head.starts_with(b"<");
    let most = if input.is_named("sql") { usize::MAX } else { MOST_OTHER_LINES };
    !is_json
        && lines
            .filter(|line| !line.is_empty() && !line.starts_with(b"--"))
            .take(most)
            .any(is_start)
}

fn dialect(input: &Input<'_>) -> Dialect {
    let mentions_any = |signs: &[&str]| signs.iter().any(|sign| input.mentions(sign));
    let is_standard = mentions_any(&[
        "PRAGMA foreign_keys",
        "BEGIN TRANSACTION;",
        "standard_conforming_strings = on",
    ]);
    let is_mysql = !is_standard && mentions_any(&["/*!", "/*M!", "`", "'@'"]);
    Dialect {
        is_mysql,
        has_backslashes: is_mysql
            || !is_standard && mentions_any(&["standard_conforming_strings = off", "\\'s"]),
    }
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (options, dialect): (&ReadOptions, _) = (input.options, dialect(&input));
    let (mut tokens, mut tables, mut users) =
        (Tokens::new(input.stream(), dialect), Tables::new(options), Users::default());
    tokens.advance()?;
    while tokens.token != Token::End {
        let flow = if tokens.takes_any(&["INSERT", "REPLACE"])? {
            tables.insert(&mut tokens, sink)?
        } else if tokens.takes("COPY")? {
            tables.copy(&mut tokens, sink)?
        } else {
            if tokens.takes("GRANT")? {
                users.grant(&mut tokens)?;
            } else if tokens.is("CREATE") || tokens.is("ALTER") {
                let is_new = tokens.is("CREATE");
                tokens.advance()?;
                while tokens.takes_any(&["OR", "REPLACE", "UNLOGGED", "TEMPORARY"])? {}
                if is_new && tokens.takes("TABLE")? {
                    tables.create(&mut tokens)?;
                } else if ["USER", "ROLE", "LOGIN"].iter().any(|kind| tokens.is(kind)) {
                    users.define(&mut tokens, is_new)?;
                }
            } else {
                tokens.advance()?;
            }
            Continue(())
        };
        if flow.is_break() {
            return Ok(());
        }
    }
    if tables.close(sink).is_continue() {
        let _ = users.give(sink);
    }
    Ok(())
}
