//! LDIF, as `slapcat` and `ldapsearch` write it (RFC 2849).

use super::LONGEST_LINE;
use super::directory::Record;
use super::entry::{Entry, Sink};
use super::field::{self, Likeness};
use super::source::{Bid, Source};
use data_encoding::BASE64;
use saltmine_core::input::Lines;
use std::io;
use std::ops::ControlFlow::{self, Continue};

const PASSWORD: &str = "userpassword";

pub static SOURCE: Source = Source {
    name: "LDIF",
    bid: |input| Bid::Syntax.only_if(is_ldif(&input.head)),
    read: |input, sink| read(input.lines()?, sink),
};

/// Whether the first record starts within a title's distance. `dn:$1$…` is an account called dn.
fn is_ldif(head: &[u8]) -> bool {
    let lines = head
        .split(|&byte| byte == b'\n')
        .filter(|line| !matches!(line, [] | [b'#' | b' ' | b'\r', ..]));
    lines.take(10).any(|line| match line {
        [b'd' | b'D', b'n' | b'N', b':', rest @ ..] => {
            rest.starts_with(b": ")
                || rest.contains(&b'=')
                    && field::likeness(rest.split(|&b| b == b':').next().unwrap_or(rest))
                        == Likeness::None
        }
        _ => false,
    })
}

fn read(mut lines: Lines, sink: Sink<'_>) -> io::Result<()> {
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

impl Reader<'_> {
    fn take(&mut self, line: Option<&[u8]>) -> ControlFlow<()> {
        self.number += 1;
        if let (Some([b' ', more @ ..]), Some((_, text))) = (line, &mut self.attribute)
            && !more.trim_ascii().is_empty()
        {
            // Photographs are folded over thousands of lines.
            if text.len() <= LONGEST_LINE {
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
            _ if text.len() > LONGEST_LINE => Err("its password is too long to be a hash"),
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
        self.record.add(number, name, value);
        Continue(())
    }

    fn end_record(&mut self) -> ControlFlow<()> {
        std::mem::take(&mut self.record).give(self.sink)
    }
}
