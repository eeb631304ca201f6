//! XML, read as the JSON that has an object for each element, with its attributes and children as members.

use super::Sink;
use super::field::{self, Likeness};
use super::json::{self, DEEPEST, Transcript};
use super::source::{Bid, Input, Source};
use roxmltree::{Document, Node, ParsingOptions};
use std::io;

const MOST_MEBIBYTES: u64 = 256;

pub static SOURCE: Source =
    Source { name: "XML", bid: |input| Bid::Syntax.only_if(is_xml(&input.head)), read };

fn is_xml(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    let is_closed =
        || [&b"</"[..], b"/>"].iter().any(|end| memchr::memmem::find(head, end).is_some());
    head.starts_with(b"<?xml")
        || matches!(head, [b'<', b'!' | b'A'..=b'Z' | b'a'..=b'z', ..]) && is_closed()
}

/// Refuses deep nesting before the parser, which calls itself, meets it.
fn check_depth(text: &str) -> io::Result<()> {
    let mut depth = 0usize;
    for (place, _) in text.match_indices('<') {
        let tag = &text[place + 1..];
        let tag = &tag[..tag.find(['<', '>']).unwrap_or(tag.len())];
        match tag.as_bytes() {
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!' | b'?', ..] | [.., b'/'] => {}
            _ => depth += 1,
        }
        // Tags in comments are counted too, so there is some room.
        if depth > 8 * DEEPEST {
            return Err(io::Error::other(format!(
                "line {}: it is nested more than {DEEPEST} deep",
                text[..place].lines().count()
            )));
        }
    }
    Ok(())
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (options, bytes) = (input.options, input.whole(MOST_MEBIBYTES, "XML")?);
    let text = saltmine_core::characters(&bytes);
    check_depth(&text)?;
    // An entity of its own could unfold to any size.
    let parsing =
        ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..ParsingOptions::default() };
    let document =
        Document::parse_with_options(text.trim_start(), parsing).map_err(io::Error::other)?;
    let root = document.root_element();
    let first_line = 1 + text[..text.len() - text.trim_start().len()].matches('\n').count();
    let is_tomcat = root.tag_name().name() == "tomcat-users";
    let mut writer = Writer {
        json: Transcript::default(),
        text: document.input_text(),
        counted: (0, first_line),
        is_tomcat,
    };
    writer.json.text += "{";
    writer.member(root);
    writer.json.text += "}";
    json::read(writer.json.text.as_bytes(), options, sink)
}

struct Writer<'a> {
    json: Transcript,
    text: &'a str,
    /// An offset, and its line.
    counted: (usize, usize),
    /// Tomcat takes a password as it stands, unless its realm has a handler for hashes.
    is_tomcat: bool,
}

impl Writer<'_> {
    fn pair(&mut self, key: &str, value: &str) {
        let is_plain = self.is_tomcat
            && key == "password"
            && field::likeness(value.as_bytes()) == Likeness::None;
        self.json.string(if is_plain { "plainpassword" } else { key });
        self.json.text += ":";
        self.json.string(value);
    }

    fn member(&mut self, element: Node<'_, '_>) {
        let ((offset, line), start) = (self.counted, element.range().start.max(self.counted.0));
        self.counted = (start, line + self.text[offset..start].matches('\n').count());
        self.json.reach(self.counted.1);
        let text = String::from_iter(
            element.children().filter(Node::is_text).filter_map(|child| child.text()),
        );
        let (name, is_leaf) = (element.tag_name().name(), element.first_element_child().is_none());
        // Databases write each cell as `<field name="…">`, and settings are often written so.
        let is_cell = ["field", "column", "property", "entry"].contains(&name);
        match element.attribute("name").or(element.attribute("key")).filter(|_| is_cell) {
            Some(key) if is_leaf => {
                return self.pair(key, element.attribute("value").unwrap_or(&text));
            }
            _ if is_leaf && (element.attributes().len() == 0 || !text.trim().is_empty()) => {
                return self.pair(name, &text);
            }
            _ => {}
        }
        self.json.string(name);
        self.json.text += ":{";
        for attribute in element.attributes() {
            self.pair(attribute.name(), attribute.value());
            self.json.text += ",";
        }
        for child in element.children().filter(Node::is_element) {
            self.member(child);
            self.json.text += ",";
        }
        self.json.text.pop();
        self.json.text += "}";
    }
}
