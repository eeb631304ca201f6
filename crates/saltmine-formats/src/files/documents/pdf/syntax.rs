//! PDF's objects (ISO 32000-1, 7.3), as far as a dictionary needs them.

const DEEPEST: usize = 32;

#[derive(Clone, PartialEq)]
pub enum Value {
    Null,
    /// A number or a keyword.
    Word(String),
    Name(String),
    Bytes(Vec<u8>),
    Array(Vec<Value>),
    /// Names and values by turns.
    Dictionary(Vec<Value>),
    /// An object's number and its generation.
    Reference(i64, i64),
}

impl Value {
    pub fn get(&self, name: &str) -> &Self {
        let Self::Dictionary(entries) = self else { return &Self::Null };
        let entry = entries
            .as_chunks()
            .0
            .iter()
            .rfind(|[key, _]| matches!(key, Self::Name(own) if own == name));
        entry.map_or(&Self::Null, |[_, value]| value)
    }

    pub fn number(&self) -> Option<i64> {
        let Self::Word(word) = self else { return None };
        word.split('.').next()?.parse().ok()
    }

    pub fn into_bytes(self) -> Option<Vec<u8>> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}

pub fn is_space(byte: u8) -> bool {
    byte == 0 || byte.is_ascii_whitespace()
}

/// What has yet to be read.
pub struct Parser<'a>(pub &'a [u8]);

impl<'a> Parser<'a> {
    fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let count = self.0.iter().take_while(|&&byte| is_wanted(byte)).count();
        self.0.split_off(..count).unwrap_or_default()
    }

    /// Passes spaces, comments and then `mark`, if that follows.
    fn has(&mut self, mark: &[u8]) -> bool {
        self.take_while(is_space);
        while self.0.starts_with(b"%") {
            self.take_while(|byte| byte != b'\n' && byte != b'\r');
            self.take_while(is_space);
        }
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn word(&mut self) -> String {
        String::from_utf8_lossy(
            self.take_while(|byte| !is_space(byte) && !b"()<>[]{}/%".contains(&byte)),
        )
        .into()
    }

    fn until(&mut self, end: &[u8], depth: usize) -> Option<Vec<Value>> {
        let mut values: Vec<Value> = Vec::new();
        while !self.has(end) {
            let mut value = self.nested(depth + 1)?;
            if let (true, [.., object, generation]) =
                (value == Value::Word("R".into()), &values[..])
            {
                value = Value::Reference(object.number()?, generation.number()?);
                values.truncate(values.len() - 2);
            }
            values.push(value);
        }
        Some(values)
    }

    /// A line end within it stays as it is, since writers put binary strings so and mean their bytes.
    fn literal(&mut self) -> Option<Vec<u8>> {
        let (mut bytes, mut depth) = (Vec::new(), 0usize);
        loop {
            let byte = *self.0.split_off_first()?;
            match byte {
                b'(' => depth += 1,
                b')' if depth == 0 => return Some(bytes),
                b')' => depth -= 1,
                b'\\' => {
                    bytes.extend(self.escape()?);
                    continue;
                }
                _ => {}
            }
            bytes.push(byte);
        }
    }

    fn escape(&mut self) -> Option<Option<u8>> {
        let digits = self.0.iter().take(3).take_while(|byte| (b'0'..b'8').contains(byte)).count();
        if digits > 0 {
            return Some(Some(
                self.0
                    .split_off(..digits)?
                    .iter()
                    .fold(0, |high, digit| high << 3 | (digit - b'0')),
            ));
        }
        let byte = *self.0.split_off_first()?;
        if byte == b'\r' {
            self.0 = self.0.strip_prefix(b"\n").unwrap_or(self.0);
        }
        let named = b"nrtbf"
            .iter()
            .position(|&letter| letter == byte)
            .map(|place| b"\n\r\t\x08\x0c"[place]);
        Some(named.or((byte != b'\r' && byte != b'\n').then_some(byte)))
    }

    fn nested(&mut self, depth: usize) -> Option<Value> {
        let marks: [&[u8]; 5] = [b"<<", b"[", b"(", b"/", b"<"];
        Some(match marks.into_iter().find(|mark| self.has(mark)).unwrap_or_default() {
            _ if depth > DEEPEST => return None,
            b"<<" => Value::Dictionary(self.until(b">>", depth)?),
            b"[" => Value::Array(self.until(b"]", depth)?),
            b"(" => Value::Bytes(self.literal()?),
            b"/" => Value::Name(self.word()),
            b"<" => {
                let mut digits = Vec::from_iter(
                    self.take_while(|byte| byte != b'>')
                        .iter()
                        .copied()
                        .filter(|&byte| !is_space(byte)),
                );
                digits.resize(digits.len().next_multiple_of(2), b'0');
                Value::Bytes(hex::decode(digits).ok().filter(|_| self.has(b">"))?)
            }
            _ => match self.word() {
                word if word.is_empty() => return None,
                word if word == "null" => Value::Null,
                word => Value::Word(word),
            },
        })
    }

    pub fn value(&mut self) -> Option<Value> {
        self.nested(0)
    }
}
