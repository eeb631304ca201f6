//! Character encodings, of wordlists and of passwords as they were hashed.

use std::borrow::Cow;
use std::str::FromStr;

/// An encoding, by its name on the web: `utf-8`, `latin1`, `cp1251`, `shift_jis` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

/// A name that no [`Encoding`] has.
#[derive(Debug, thiserror::Error)]
#[error("expected a name such as utf-8, latin1 or cp1251")]
pub struct UnknownEncoding;

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let found = |name: &str| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        let found = found(name).or_else(|| found(&name.replace('-', "")));
        found.map(Self).ok_or(UnknownEncoding)
    }
}

impl Encoding {
    /// Its usual name.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// Whether [`encode`](Self::encode) can write it. UTF-16 is only read.
    pub fn can_be_written(self) -> bool {
        self.0.output_encoding() == self.0
    }

    /// UTF-8 `text` in this encoding, unless that lacks one of its characters. Bytes that are not
    /// UTF-8 stay as they are, since they may be in this encoding already.
    #[inline]
    pub fn encode(self, text: &[u8]) -> Option<Cow<'_, [u8]>> {
        if self == Self::default() {
            return Some(text.into());
        }
        let Ok(characters) = str::from_utf8(text) else { return Some(text.into()) };
        let (bytes, _, is_lossy) = self.0.encode(characters);
        (!is_lossy).then_some(bytes)
    }

    /// How many characters `bytes` spell.
    pub fn characters(self, bytes: &[u8]) -> usize {
        self.0.decode_without_bom_handling(bytes).0.chars().count()
    }
}
