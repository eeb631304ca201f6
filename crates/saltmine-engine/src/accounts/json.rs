//! JSON exports of a user table: an array of objects, or one after another. Each is read as a table
//! of one row. Django's `dumpdata` has the columns under `fields`, and other tables between.

use super::table::Header;
use super::{ReadOptions, Sink};
use csv::ByteRecord;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};
use std::io::{self, Read};

/// A marker such as `{SSHA}` also begins with a brace.
pub fn is_json(head: &[u8]) -> bool {
    let mut signs = head.iter().filter(|byte| !byte.is_ascii_whitespace()).copied();
    matches!(
        [signs.next(), signs.next()],
        [Some(b'['), Some(b'{' | b']')] | [Some(b'{'), Some(b'"')]
    )
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        _ => value.to_string(),
    }
}

pub fn read(mut file: impl Read, options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let mut text = Vec::new();
    file.read_to_end(&mut text)?;
    let objects: Vec<&RawValue> = match text.trim_ascii_start().first() {
        Some(b'[') => serde_json::from_slice(&text)?,
        _ => Deserializer::from_slice(&text).into_iter().collect::<Result<_, _>>()?,
    };
    let (mut line, mut counted) = (1, 0);
    for object in objects {
        let start = object.get().as_ptr().addr() - text.as_ptr().addr();
        line += memchr::memchr_iter(b'\n', &text[counted..start]).count();
        counted = start;
        let at_line = |cause: String| io::Error::other(format!("line {line}: {cause}"));
        let mut columns: Map<String, Value> = serde_json::from_str(object.get())
            .map_err(|_| at_line("expected an object, such as a table's row".into()))?;
        if let Some(Value::Object(fields)) = columns.remove("fields") {
            columns.extend(fields);
        }
        let mut row = ByteRecord::from_iter(columns.values().map(cell));
        let Some(header) = Header::of(columns.keys(), &row, options).map_err(at_line)? else {
            continue;
        };
        // A null is nothing, but an empty hash would mean that no password is needed.
        if columns.values().nth(header.hash).is_some_and(Value::is_null) {
            let mut cells = Vec::from_iter(&row);
            cells[header.hash] = b"null";
            row = cells.into();
        }
        if sink(line, header.entry(&row)).is_break() {
            break;
        }
    }
    Ok(())
}
