//! A term at any lengths as C. Its texts lie in one private array, each after those that it is a part of.

use super::primitives::list;
use crate::search::expression::layout::Layout;
use saltmine_core::MAX_PASSWORD;
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::expression::{Expression, LONGEST_SALT, Lengths, Term};
use saltmine_devices::gpu::Source;

/// More than any padding, and than the bytes that align a message.
const MARGIN: usize = 152;

/// Writes statements that append a term's value to `text`, from `end` on.
struct Writer {
    code: String,
    longest: Lengths,
    /// The bytes that the array needs.
    room: usize,
    marks: usize,
}

impl Writer {
    fn line(&mut self, statement: String) {
        self.code += &format!("    {statement};\n");
    }

    /// A variable that keeps the present end, or the next aligned place.
    fn mark(&mut self, is_aligned: bool) -> String {
        self.marks += 1;
        let name = format!("mark_{}", self.marks);
        self.line(format!(
            "u32 {name} = {}",
            if is_aligned { "end = (end + 3) & ~3U" } else { "end" }
        ));
        name
    }

    /// Appends `inner`, and has `change(text, start, end, more)` work on it in place.
    fn changed(&mut self, inner: &Term, most: usize, change: &str, more: &str) {
        let start = self.mark(false);
        self.append(inner, most);
        self.line(format!("end = {change}(text, {start}, end{more})"));
    }

    /// Appends HMAC's outer and inner key block, and gives the marks of its digest and of those.
    fn key_blocks(&mut self, function: Function, key: &Term, most: usize) -> [String; 2] {
        let (to, start, block) = (self.mark(false), self.mark(true), function.block_bytes());
        self.append(key, most + 3);
        self.line(format!(
            "if (end - {start} > {block}) end = hash_{}(text, {start}, end, {start})",
            function.name()
        ));
        self.line(format!("end = key_blocks(text, {start}, end, {block})"));
        self.room = self.room.max(most + 2 * block + MARGIN);
        [to, start]
    }

    /// `most` bounds the present end.
    fn append(&mut self, term: &Term, most: usize) {
        self.room = self.room.max(most + term.bytes(self.longest) + MARGIN);
        match *term {
            Term::Password => {
                self.line("end = put(text, end, inputs->password, inputs->length)".into())
            }
            Term::Last => {
                self.line("end = put(text, end, (const u8 *)last, 4 * VALUE_WORDS)".into())
            }
            Term::Salt => {
                self.line("end = put_salt(text, end, inputs, inputs->salt.length)".into())
            }
            Term::Text(bytes) => {
                bytes.iter().for_each(|byte| self.line(format!("text[end++] = {byte}")))
            }
            Term::Join(parts) => {
                parts.iter().fold(most, |most, part| {
                    self.append(part, most);
                    most + part.bytes(self.longest)
                });
            }
            Term::Hash(function, parts) => {
                let (to, start) = (self.mark(false), self.mark(true));
                self.append(&Term::Join(parts), most + 3);
                self.line(format!("end = hash_{}(text, {start}, end, {to})", function.name()));
            }
            Term::Hmac(function, key, message) => {
                let (name, block) = (function.name(), function.block_bytes());
                let [to, outer] = self.key_blocks(function, key, most);
                self.append(message, most + 3 + 2 * block);
                self.line(format!(
                    "end = hash_{name}(text, {outer} + {block}, end, {outer} + {block})"
                ));
                self.line(format!("end = hash_{name}(text, {outer}, end, {to})"));
            }
            Term::Hex(inner) => self.changed(inner, most, "to_hex", ""),
            Term::Upper(inner) => self.changed(inner, most, "to_other_case", ", 'a'"),
            Term::Lower(inner) => self.changed(inner, most, "to_other_case", ", 'A'"),
            Term::Utf16(inner) => self.changed(inner, most, "widen", ", 0"),
            Term::Utf16Be(inner) => self.changed(inner, most, "widen", ", 1"),
            Term::Fold(inner) => self.changed(inner, most, "fold", ""),
            Term::OldMySql => self.changed(&Term::Password, most, "hash_old_mysql", ""),
            Term::Pick(inner, places) => {
                let start = self.mark(false);
                self.append(inner, most);
                let picked =
                    Vec::from_iter(places.iter().map(|place| format!("text[{start} + {place}]")));
                self.line(format!("u8 {start}_picked[] = {{{}}}", picked.join(", ")));
                self.line(format!("end = put(text, {start}, {start}_picked, {})", places.len()));
            }
            Term::Cisco { is_asa } => {
                self.line(format!("end = put_for_cisco(text, end, inputs, {is_asa})"))
            }
            Term::CramMd5 => {
                let [to, outer] = self.key_blocks(Function::Md5, &Term::Password, most);
                self.line(format!("end = absorb_md5(text, {outer}, 1, {to})"));
                self.line(format!("end = absorb_md5(text, {outer} + 64, 1, end)"));
            }
        }
    }
}

/// Appends what every such function needs: `general.h`, and `hash_NAME` for each of its functions.
pub fn with_texts(source: Source, expression: Expression) -> Source {
    let source = source.define("OLD_MYSQL_START", list(&Term::OLD_MYSQL_START, "U"));
    expression.functions().fold(source.code(include_str!("general.h")), |source, function| {
        let layout = Layout::of(function);
        let names = [
            ("OWN(name)", format!("name##_{}", function.name())),
            ("FIRST_STATE", list(&layout.first_state, "U")),
            ("BLOCK_WORDS", (function.block_bytes() / 4).to_string()),
            ("OWN_BYTES", function.bytes().to_string()),
            ("IS_BIG", layout.is_big_endian.to_string()),
            ("LENGTH_BYTES", layout.length_bytes.to_string()),
            ("MARKER", layout.marker().to_string()),
        ];
        let defined = names.iter().fold(source, |source, (name, value)| source.define(name, value));
        let undefine =
            |(name, _): &(&str, String)| format!("#undef {}\n", name.trim_end_matches("(name)"));
        defined
            .code(include_str!("function.h"))
            .code(&String::from_iter(names.iter().map(undefine)))
    })
}

/// Appends `name(value, inputs, last)`, which gives the value of `term` in words.
pub fn with_term(source: Source, name: &str, term: &Term, last: usize) -> Source {
    let longest = Lengths { password: MAX_PASSWORD, salt: LONGEST_SALT, last };
    let mut writer = Writer { code: String::new(), longest, room: 0, marks: 0 };
    writer.append(term, 0);
    source.code(&format!(
        "INLINE void {name}(u32 *value, Inputs *inputs, const u32 *last) {{\n    \
         u32 words[{}], end = 0;\n    u8 *text = (u8 *)words;\n{}    \
         EACH_VALUE_WORD value[i] = words[i];\n}}\n",
        writer.room.div_ceil(4),
        writer.code
    ))
}
