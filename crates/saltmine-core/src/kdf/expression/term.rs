//! The parts of an expression, and what each means.

use crate::characters;
use crate::kdf::digest::Function;
use std::fmt;

/// A string of bytes that follows from a password and a salt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    /// The password.
    Password,
    /// The salt.
    Salt,
    /// A loop's last value.
    Last,
    /// A constant.
    Text(&'static [u8]),
    /// Several, end to end.
    Join(&'static [Term]),
    /// The digest of several, end to end.
    Hash(Function, &'static [Term]),
    /// The HMAC with a key, of a message.
    Hmac(Function, &'static Term, &'static Term),
    /// In small hex digits.
    Hex(&'static Term),
    /// With ASCII's letters as capitals. Directly within UTF-16, with all letters.
    Upper(&'static Term),
    /// With ASCII's letters small.
    Lower(&'static Term),
    /// Its characters in UTF-16LE. Kernels widen each byte, and the host does the other text.
    Utf16(&'static Term),
    /// The same in UTF-16BE.
    Utf16Be(&'static Term),
    /// The bytes at these places of a digest.
    Pick(&'static Term, &'static [u8]),
    /// The XOR of a digest's pieces of 8 bytes, as in RFC 2289.
    Fold(&'static Term),
    /// The password and as much of the salt as Cisco's ASA or the older PIX takes, and then zeros.
    Cisco {
        /// Which of the two.
        is_asa: bool,
    },
    /// MD5's states after HMAC's outer and inner key block, with the password as the key.
    CramMd5,
    /// The password's hash in MySQL before 4.1.
    OldMySql,
}

/// What a term's value follows from.
#[derive(Clone, Copy, Default)]
#[expect(missing_docs, reason = "each is the term of its name")]
pub struct Inputs<'a> {
    pub password: &'a [u8],
    pub salt: &'a [u8],
    pub last: &'a [u8],
    /// Whether each byte is a character, as kernels take it.
    pub is_bytewise: bool,
}

/// The lengths of those, which decide where each byte of each message lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is the term of its name")]
pub struct Lengths {
    pub password: usize,
    pub salt: usize,
    pub last: usize,
}

impl Lengths {
    /// The bytes of salt in [`Term::Cisco`], and all of its bytes.
    pub fn in_cisco(self, is_asa: bool) -> (usize, usize) {
        let room = match is_asa {
            true if self.password < 28 => 4,
            true => 0,
            false => 16usize.saturating_sub(self.password),
        };
        let salt = self.salt.min(room);
        (salt, (self.password + salt).max(1).next_multiple_of(16))
    }
}

impl Term {
    /// Whether it or a term within it passes `test`.
    pub fn has(&self, test: &dyn Fn(&Term) -> bool) -> bool {
        test(self) || self.within().any(|term| term.has(test))
    }

    /// Whether it reads the salt itself.
    pub fn is_salted(&self) -> bool {
        matches!(self, Self::Salt | Self::Cisco { .. })
    }

    /// Whether it reads the password itself.
    pub fn is_keyed(&self) -> bool {
        matches!(self, Self::Password | Self::Cisco { .. } | Self::CramMd5 | Self::OldMySql)
    }

    /// Whether it takes characters.
    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Utf16(_) | Self::Utf16Be(_))
    }

    fn within(&self) -> impl Iterator<Item = &'static Term> + use<> {
        let (several, one): (&[Term], _) = match *self {
            Self::Join(parts) | Self::Hash(_, parts) => (parts, None),
            Self::Hmac(_, key, message) => (std::slice::from_ref(key), Some(message)),
            Self::Hex(term) | Self::Upper(term) | Self::Lower(term) => (&[], Some(term)),
            Self::Utf16(term) | Self::Utf16Be(term) => (&[], Some(term)),
            Self::Pick(term, _) | Self::Fold(term) => (&[], Some(term)),
            _ => (&[], None),
        };
        several.iter().chain(one)
    }

    /// How long its value is in a kernel.
    pub fn bytes(&self, lengths: Lengths) -> usize {
        let within = || self.within().map(|term| term.bytes(lengths)).sum::<usize>();
        match *self {
            Self::Password => lengths.password,
            Self::Salt => lengths.salt,
            Self::Last => lengths.last,
            Self::Text(bytes) | Self::Pick(_, bytes) => bytes.len(),
            Self::Hash(function, _) | Self::Hmac(function, ..) => function.bytes(),
            Self::Join(_) | Self::Upper(_) | Self::Lower(_) => within(),
            Self::Hex(_) | Self::Utf16(_) | Self::Utf16Be(_) => 2 * within(),
            Self::Fold(_) | Self::OldMySql => 8,
            Self::Cisco { is_asa } => lengths.in_cisco(is_asa).1,
            Self::CramMd5 => 32,
        }
    }

    /// About how many bytes its functions take in, their padding included.
    pub fn hashed_bytes(&self, lengths: Lengths) -> usize {
        let blocks = |function: Function, more: usize| {
            let message: usize = self.within().map(|term| term.bytes(lengths)).sum();
            ((message + 8) / function.block_bytes() + 1 + more) * function.block_bytes()
        };
        let own = match *self {
            Self::Hash(function, _) => blocks(function, 0),
            Self::Hmac(function, ..) => blocks(function, 3),
            Self::CramMd5 => 128,
            Self::OldMySql => 16,
            _ => 0,
        };
        own + self.within().map(|term| term.hashed_bytes(lengths)).sum::<usize>()
    }

    /// Its value, by the reference.
    pub fn value(&self, inputs: Inputs<'_>) -> Vec<u8> {
        let within = || Vec::from_iter(self.within().map(|term| term.value(inputs))).concat();
        let Inputs { password, salt, last, .. } = inputs;
        match *self {
            Self::Password => password.into(),
            Self::Salt => salt.into(),
            Self::Last => last.into(),
            Self::Text(bytes) => bytes.into(),
            Self::Join(_) => within(),
            Self::Hash(function, _) => function.digest(&within()),
            Self::Hmac(function, key, message) => {
                function.hmac(&key.value(inputs), &message.value(inputs))
            }
            Self::Hex(_) => data_encoding::HEXLOWER.encode(&within()).into(),
            Self::Upper(_) => within().to_ascii_uppercase(),
            Self::Lower(_) => within().to_ascii_lowercase(),
            Self::Utf16(term) => units(term, inputs).flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be(term) => units(term, inputs).flat_map(u16::to_be_bytes).collect(),
            Self::Pick(_, places) => {
                let all = within();
                places.iter().map(|&place| all[usize::from(place)]).collect()
            }
            Self::Fold(_) => {
                let sum = within().chunks(8).fold(0, |sum, piece| sum ^ crate::key_of(piece));
                sum.to_le_bytes().into()
            }
            Self::Cisco { is_asa } => {
                let lengths = Lengths { password: password.len(), salt: salt.len(), last: 0 };
                let (kept, total) = lengths.in_cisco(is_asa);
                let mut block = [password, &salt[..kept]].concat();
                block.resize(total, 0);
                block
            }
            Self::CramMd5 => {
                [0x5c, 0x36].into_iter().flat_map(|pad| keyed(password, pad)).collect()
            }
            Self::OldMySql => old_mysql(password),
        }
    }
}

fn units(term: &Term, inputs: Inputs<'_>) -> impl Iterator<Item = u16> + use<> {
    let bytes = term.value(inputs);
    let units: Vec<u16> = match (term, str::from_utf8(&bytes)) {
        _ if inputs.is_bytewise => bytes.iter().copied().map(u16::from).collect(),
        (Term::Upper(_), Ok(text)) => capitals(text).encode_utf16().collect(),
        _ => characters(&bytes).encode_utf16().collect(),
    };
    units.into_iter()
}

/// `text` in capitals, letter for letter as databases make them: `ß` stays.
pub fn capitals(text: &str) -> String {
    let capital = |letter: char| match letter.to_uppercase() {
        mut one if one.len() == 1 => one.next().unwrap_or(letter),
        _ => letter,
    };
    text.chars().map(capital).collect()
}

fn keyed(password: &[u8], pad: u8) -> impl Iterator<Item = u8> + use<> {
    let key = if password.len() > 64 { Function::Md5.digest(password) } else { password.into() };
    let mut state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];
    let block = std::array::from_fn(|i| key.get(i).unwrap_or(&0) ^ pad);
    md5::block_api::compress(&mut state, &[block]);
    state.into_iter().flat_map(u32::to_le_bytes)
}

impl Term {
    /// The state of [`Term::OldMySql`] before any byte: two numbers and a sum.
    pub const OLD_MYSQL_START: [u32; 3] = [1_345_345_333, 0x1234_5671, 7];

    /// That state after one more `byte`. Spaces and tabs do not count.
    #[inline(always)]
    pub fn old_mysql_step([first, second, sum]: [u32; 3], byte: u32) -> [u32; 3] {
        let next =
            first ^ (first & 63).wrapping_add(sum).wrapping_mul(byte).wrapping_add(first << 8);
        // No lower bit depends on the highest, which is not stored.
        let [next, other] =
            [next, second.wrapping_add(second << 8 ^ next)].map(|number| number << 1 >> 1);
        let changed = [next, other, sum.wrapping_add(byte)];
        if byte == 32 || byte == 9 { [first, second, sum] } else { changed }
    }
}

fn old_mysql(password: &[u8]) -> Vec<u8> {
    let bytes = password.iter().copied().map(u32::from);
    let state = bytes.fold(Term::OLD_MYSQL_START, Term::old_mysql_step);
    state[..2].iter().flat_map(|number| number.to_be_bytes()).collect()
}

/// A digest is raw here, unless it is within `hex`.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let within = Vec::from_iter(self.within().map(Self::to_string)).join(".");
        match *self {
            Self::Password => f.write_str("password"),
            Self::Salt => f.write_str("salt"),
            Self::Last => f.write_str("last"),
            Self::Text(bytes) => write!(f, "0x{}", data_encoding::HEXLOWER.encode(bytes)),
            Self::Join(_) => f.write_str(&within),
            Self::Hash(function, _) => write!(f, "{}({within})", function.name()),
            Self::Hmac(function, key, message) => {
                write!(f, "hmac_{}({key},{message})", function.name())
            }
            Self::Hex(_) => write!(f, "hex({within})"),
            Self::Upper(_) => write!(f, "upper({within})"),
            Self::Lower(_) => write!(f, "lower({within})"),
            Self::Utf16(_) => write!(f, "utf16({within})"),
            Self::Utf16Be(_) => write!(f, "utf16be({within})"),
            Self::Pick(_, places) => write!(f, "pick({within},{})", Self::Text(places)),
            Self::Fold(_) => write!(f, "fold({within})"),
            Self::Cisco { is_asa } => f.write_str(if is_asa { "asa" } else { "pix" }),
            Self::CramMd5 => f.write_str("cram_md5"),
            Self::OldMySql => f.write_str("old_mysql"),
        }
    }
}
