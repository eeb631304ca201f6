//! LDIF, as `slapcat` and `ldapsearch` write it (RFC 2849).

use super::entry::{self, Entry};
use super::{Credential, Details, Sink, windows};
use crate::Limits;
use data_encoding::BASE64;
use foldhash::HashMap;
use saltmine_candidates::Lines;
use std::io;
use std::ops::ControlFlow::{self, Continue};

const PASSWORD: &str = "userpassword";
/// The attributes that can name an account, the best first.
const NAMES: [&str; 5] = ["uid", "samaccountname", "cn", "mail", "dn"];
const FULL_NAMES: [&str; 3] = ["gecos", "displayname", "cn"];
const OTHER_FACTS: [&str; 4] = ["givenname", "sn", "telephonenumber", "employeenumber"];
const SAMBA: [&str; 2] = ["sambalmpassword", "sambantpassword"];
const STATES: [&str; 3] = ["homedirectory", "pwdaccountlockedtime", "nsaccountlock"];

/// Whether the first record starts within a title's distance. `dn:$1$…` is an account called dn.
pub fn is_ldif(head: &[u8]) -> bool {
    let lines = head
        .split(|&byte| byte == b'\n')
        .filter(|line| !matches!(line, [] | [b'#' | b' ' | b'\r', ..]));
    lines.take(10).any(|line| match line {
        [b'd' | b'D', b'n' | b'N', b':', rest @ ..] => {
            rest.starts_with(b": ")
                || rest.contains(&b'=')
                    && !entry::is_hash(rest.split(|&b| b == b':').next().unwrap_or(rest))
        }
        _ => false,
    })
}

pub fn read(mut lines: Lines, sink: Sink<'_>) -> io::Result<()> {
    let mut reader = Reader { sink, number: 0, attribute: None, record: Record::default() };
    let mut flow = Continue(());
    lines.visit(|line| {
        flow = reader.take(line);
        flow
    })?;
    if flow.is_continue() && reader.take(Some(b"")).is_continue() {
        let _ = reader.end_record();
    }
    Ok(())
}

struct Reader<'a> {
    sink: Sink<'a>,
    number: usize,
    /// The attribute that the next line may continue, and its line.
    attribute: Option<(usize, Vec<u8>)>,
    record: Record,
}

#[derive(Default)]
struct Record {
    line: usize,
    /// The first value of each attribute that matters.
    values: HashMap<&'static str, Vec<u8>>,
    /// Each with its line. An error is why it cannot be read.
    passwords: Vec<(usize, Result<Vec<u8>, &'static str>)>,
}

impl Reader<'_> {
    fn take(&mut self, line: Option<&[u8]>) -> ControlFlow<()> {
        self.number += 1;
        if let (Some([b' ', more @ ..]), Some((_, text))) = (line, &mut self.attribute)
            && !more.trim_ascii().is_empty()
        {
            // Photographs are folded over thousands of lines.
            if text.len() <= Limits::LONGEST_LINE {
                // An editor may have left spaces at the fold, and no hash has any.
                if text
                    .get(..PASSWORD.len())
                    .is_some_and(|name| name.eq_ignore_ascii_case(PASSWORD.as_bytes()))
                {
                    text.truncate(text.trim_ascii_end().len());
                }
                text.extend_from_slice(more);
            }
            return Continue(());
        }
        if let Some((number, text)) = self.attribute.take() {
            self.add(number, &text)?;
        }
        match line {
            None => (self.sink)(self.number, Entry::too_long(None)),
            Some(line) => {
                self.attribute = Some((self.number, line.into()));
                Continue(())
            }
        }
    }

    /// A record ends where the next begins, so that a stray blank line loses nothing.
    fn add(&mut self, number: usize, text: &[u8]) -> ControlFlow<()> {
        let Some(colon) = text.iter().position(|&byte| byte == b':') else { return Continue(()) };
        let name = String::from_utf8_lossy(text[..colon].trim_ascii()).to_ascii_lowercase();
        let name = name.split(';').next().unwrap_or_default();
        let value = match &text[colon + 1..] {
            _ if text.len() > Limits::LONGEST_LINE => Err("its password is too long to be a hash"),
            [b':', encoded @ ..] => {
                BASE64.decode(encoded.trim_ascii()).map_err(|_| "its password is not sound base64")
            }
            [b'<', ..] => Err("its password is given as a URL, which is not followed"),
            plain => Ok(plain.trim_ascii().into()),
        };
        if name == "dn" {
            self.end_record()?;
            self.record.line = number;
        }
        let mut wanted =
            NAMES.iter().chain(&FULL_NAMES).chain(&OTHER_FACTS).chain(&STATES).chain(&SAMBA);
        if name == PASSWORD {
            self.record.passwords.push((number, value));
        } else if let (Some(name), Ok(value)) = (wanted.find(|wanted| **wanted == name), value) {
            self.record.values.entry(name).or_insert(value);
        }
        Continue(())
    }

    fn end_record(&mut self) -> ControlFlow<()> {
        let Record { line, values, passwords } = std::mem::take(&mut self.record);
        let first_of = |names: &[&'static str]| {
            names.iter().find_map(|name| values.get(name)).map(Vec::as_slice)
        };
        let name = first_of(&NAMES);
        let [lm, nt] = SAMBA.map(|attribute| first_of(&[attribute]));
        if passwords.is_empty() && lm.or(nt).is_none() && values.contains_key("uid") {
            return (self.sink)(line, Entry::without_hash(name, Credential::NoHash));
        }
        let is_locked = values.contains_key("pwdaccountlockedtime")
            || first_of(&["nsaccountlock"])
                .is_some_and(|value| value.eq_ignore_ascii_case(b"true"));
        let others = OTHER_FACTS.iter().filter_map(|fact| first_of(&[fact]));
        let about: Vec<&[u8]> =
            [first_of(&FULL_NAMES).unwrap_or_default()].into_iter().chain(others).collect();
        let details = Details {
            about: about.join(&b',').into(),
            home: first_of(&["homedirectory"]).unwrap_or_default().into(),
            ..Details::default()
        };
        let samba = lm
            .or(nt)
            .map(|_| (line, windows::entry(name, lm.unwrap_or_default(), nt.unwrap_or_default())));
        let entries = passwords.iter().map(|(line, password)| match password.as_deref() {
            Ok(value) => (*line, password_entry(name, value.trim_ascii())),
            Err(cause) => (*line, Entry::untestable(name, *cause)),
        });
        for (line, entry) in entries.chain(samba) {
            (self.sink)(
                line,
                Entry {
                    locked: entry.locked || is_locked,
                    details: Some(details.clone()),
                    ..entry
                },
            )?;
        }
        Continue(())
    }
}

fn password_entry<'a>(name: Option<&'a [u8]>, value: &'a [u8]) -> Entry<'a> {
    match &value.to_ascii_uppercase()[..] {
        b"{CRYPT}X" | [b'{', b'S', b'A', b'S', b'L', b'}', ..] => {
            Entry::without_hash(name, Credential::NoHash)
        }
        [] | [b'{' | b'$' | b'!' | b'*', ..] => Entry::new(name, value),
        _ => Entry::untestable(name, "its password is stored as plain text"),
    }
}
