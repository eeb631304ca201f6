//! YAML, read as the JSON that says the same.

use super::Sink;
use super::json::{self, DEEPEST, Transcript};
use super::source::{Bid, Input, Source};
use foldhash::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};
use std::io;
use std::ops::Range;

const MOST_MEBIBYTES: u64 = 256;
/// What aliases may unfold to.
const MOST_REPEATED: usize = 64 << 20;

pub static SOURCE: Source = Source { name: "YAML", bid, read };

fn bid(input: &Input<'_>) -> io::Result<Bid> {
    let lines = input.head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let lines = Vec::from_iter(
        lines.filter(|line| !line.is_empty() && !line.trim_ascii().starts_with(b"#")).take(20),
    );
    if input.is_named("yaml")
        || input.is_named("yml")
        || matches!(lines.first(), Some(&(b"---" | [b'%', b'Y', b'A', b'M', b'L', ..])))
    {
        return Bid::Labels.only_if(!json::is_json(&input.head));
    }
    let has_key = |line: &[u8]| line.ends_with(b":") || memchr::memmem::find(line, b": ").is_some();
    let opens = |line: &[u8]| {
        line.ends_with(b":") && !line.contains(&b' ') || line.starts_with(b"- ") && has_key(line)
    };
    Bid::Indentation.only_if(
        lines
            .windows(2)
            .any(|two| opens(two[0]) && matches!(two[1], [b' ' | b'-', ..]) && has_key(two[1])),
    )
}

/// A list or a mapping that has begun.
struct Open {
    is_mapping: bool,
    /// How many keys and values it has so far.
    items: usize,
    anchor: usize,
    start: usize,
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (options, bytes) = (input.options, input.whole(MOST_MEBIBYTES, "YAML")?);
    let (mut json, mut open, mut repeated) = (Transcript::default(), Vec::<Open>::new(), 0);
    let mut anchors: HashMap<usize, Range<usize>> = HashMap::default();
    for event in Parser::new_from_str(&saltmine_core::characters(&bytes)) {
        let (event, span) = event.map_err(io::Error::other)?;
        let refuse =
            |cause: &str| Err(io::Error::other(format!("line {}: {cause}", span.start.line())));
        if let Event::SequenceEnd | Event::MappingEnd = event {
            let Some(Open { is_mapping, anchor, start, .. }) = open.pop() else { continue };
            json.text += if is_mapping { "}" } else { "]" };
            anchors.extend((anchor > 0).then_some((anchor, start..json.text.len())));
            continue;
        } else if !matches!(
            event,
            Event::Scalar(..)
                | Event::Alias(_)
                | Event::SequenceStart(..)
                | Event::MappingStart(..)
        ) {
            continue;
        }
        let is_key = open.last().is_some_and(|open| open.is_mapping && open.items % 2 == 0);
        json.text += match open.last() {
            None | Some(Open { items: 0, .. }) => " ",
            Some(Open { is_mapping: true, .. }) if !is_key => ":",
            Some(_) => ",",
        };
        open.iter_mut().next_back().into_iter().for_each(|open| open.items += 1);
        json.reach(span.start.line());
        let start = json.text.len();
        match event {
            Event::Scalar(text, style, anchor, _) => {
                match (&*text, style == ScalarStyle::Plain) {
                    // Its members count as the mapping's own, as those of Django's `fields` do.
                    ("<<", true) if is_key => json.string("fields"),
                    ("" | "~" | "null", true) if !is_key => json.text += "null",
                    ("true" | "false", true) if !is_key => json.text += &text,
                    _ => json.string(&text),
                }
                anchors.extend((anchor > 0).then_some((anchor, start..json.text.len())));
            }
            Event::Alias(anchor) => {
                let Some(value) = anchors.get(&anchor) else {
                    return refuse("an alias lies within its own anchor");
                };
                repeated += value.len();
                if repeated > MOST_REPEATED {
                    return refuse(&format!(
                        "its aliases unfold to more than {} MiB",
                        MOST_REPEATED >> 20
                    ));
                }
                json.text += &json.text[value.clone()].replace('\n', "");
            }
            _ if is_key => return refuse("a key is a list or a mapping; it may be a template"),
            _ if open.len() > DEEPEST => {
                return refuse(&format!("it is nested more than {DEEPEST} deep"));
            }
            Event::SequenceStart(anchor, ..) | Event::MappingStart(anchor, ..) => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                json.text += if is_mapping { "{" } else { "[" };
                open.push(Open { is_mapping, items: 0, anchor, start });
            }
            _ => {}
        }
    }
    json::read(json.text.as_bytes(), options, sink)
}
