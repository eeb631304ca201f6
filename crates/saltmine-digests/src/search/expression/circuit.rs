//! A term at fixed lengths, as steps over registers of 32 bits. Each is written once, and no work is
//! done twice.

use super::layout::{Layout, padding};
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::expression::{Lengths, Term};
use std::collections::HashMap;

pub type Register = usize;

/// What a circuit reads, as little-endian words. Bytes past the end do not matter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Input {
    Password,
    Salt,
    Last,
}

impl Input {
    /// The bit that stands for this `word` of it in [`Step::needs`].
    pub fn bit(self, word: usize) -> u64 {
        match self {
            Self::Salt => 1,
            Self::Last => 2,
            Self::Password => 4 << word.min(61),
        }
    }
}

/// Some register's byte, or zero, XORed with a constant.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Byte {
    pub from: Option<(Register, u8)>,
    pub flips: u8,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Work {
    Read(Input, usize),
    /// The lowest byte first.
    Gather([Byte; 4]),
    Xor(Register, Register),
    /// The hex digit of each byte's four bits from this one on.
    Digits(Register, u8),
    /// Each of the 26 letters from this one on, in the other case.
    Recase(Register, u8),
    /// From a state and then a block, the next state.
    Compress(Function, Vec<Register>),
    /// From a state and then a byte, the next state.
    OldMySql([Register; 4]),
}

pub struct Step {
    pub work: Work,
    /// The first of the registers that it writes. It reads only earlier ones.
    pub to: Register,
    /// The [inputs](Input::bit) that it depends on.
    pub needs: u64,
}

#[derive(Default)]
pub struct Circuit {
    pub steps: Vec<Step>,
    /// The term's value, in little-endian words.
    pub output: Vec<Register>,
    /// What each register depends on.
    needs: Vec<u64>,
    known: HashMap<Work, Register>,
    lengths: Lengths,
}

fn constant(bytes: &[u8]) -> Vec<Byte> {
    bytes.iter().map(|&flips| Byte { from: None, flips }).collect()
}

fn bytes_of(registers: impl IntoIterator<Item = Register>, is_big_endian: bool) -> Vec<Byte> {
    let order = if is_big_endian { [3, 2, 1, 0] } else { [0, 1, 2, 3] };
    let each = |register| order.map(|place| Byte { from: Some((register, place)), flips: 0 });
    registers.into_iter().flat_map(each).collect()
}

impl Circuit {
    pub fn new(term: &Term, lengths: Lengths) -> Self {
        let mut circuit = Self { lengths, ..Self::default() };
        let value = circuit.value(term);
        circuit.output = circuit.words(&value, false);
        circuit
    }

    pub fn registers(&self) -> usize {
        self.needs.len()
    }

    /// The first register that `work` writes.
    fn add(&mut self, work: Work) -> Register {
        if let Some(&to) = self.known.get(&work) {
            return to;
        }
        let (read, count): (Vec<Register>, usize) = match &work {
            Work::Read(..) => (Vec::new(), 1),
            Work::Gather(bytes) => {
                (bytes.iter().filter_map(|byte| Some(byte.from?.0)).collect(), 1)
            }
            Work::Xor(a, b) => (vec![*a, *b], 1),
            Work::Digits(register, _) | Work::Recase(register, _) => (vec![*register], 1),
            Work::Compress(function, all) => (all.clone(), all.len() - function.block_bytes() / 4),
            Work::OldMySql(all) => (all.into(), 3),
        };
        let own = if let Work::Read(input, word) = work { input.bit(word) } else { 0 };
        let (to, needs) =
            (self.registers(), read.iter().fold(own, |all, &from| all | self.needs[from]));
        self.needs.resize(to + count, needs);
        self.known.insert(work.clone(), to);
        self.steps.push(Step { work, to, needs });
        to
    }

    fn number(&mut self, number: u32) -> Register {
        self.words(&constant(&number.to_le_bytes()), false)[0]
    }

    /// `text` in words, of which the last ends in zeros.
    fn words(&mut self, text: &[Byte], is_big_endian: bool) -> Vec<Register> {
        let word = |bytes: &[Byte]| {
            let at = |i: usize| bytes.get(if is_big_endian { 3 - i } else { i }).copied();
            let bytes: [Byte; 4] = std::array::from_fn(|i| at(i).unwrap_or_default());
            match bytes[0].from {
                Some((whole, _)) if bytes[..] == bytes_of([whole], false) => whole,
                _ => self.add(Work::Gather(bytes)),
            }
        };
        text.chunks(4).map(word).collect()
    }

    fn read(&mut self, input: Input, length: usize) -> Vec<Byte> {
        let words = (0..length.div_ceil(4)).map(|word| self.add(Work::Read(input, word)));
        bytes_of(words, false)[..length].into()
    }

    /// `text` after some `work` that treats all bytes alike. They stay in their registers for it.
    fn each_byte(&mut self, text: &[Byte], work: impl Fn(Register) -> Work) -> Vec<Byte> {
        let changed = |byte: &Byte| {
            let (register, place) = match byte.from {
                Some(from) if byte.flips == 0 => from,
                _ => (self.words(&[*byte], false)[0], 0),
            };
            Byte { from: Some((self.add(work(register)), place)), flips: 0 }
        };
        text.iter().map(changed).collect()
    }

    /// The state after whole blocks.
    fn absorb(&mut self, function: Function, blocks: &[Byte]) -> Vec<Byte> {
        let Layout { first_state, is_big_endian, .. } = Layout::of(function);
        let mut state = Vec::from_iter(first_state.iter().map(|&word| self.number(word)));
        for block in blocks.chunks(function.block_bytes()) {
            let all = [state, self.words(block, is_big_endian)].concat();
            state = (self.add(Work::Compress(function, all))..).take(first_state.len()).collect();
        }
        bytes_of(state, is_big_endian)[..function.bytes()].into()
    }

    fn hash(&mut self, function: Function, message: &[Byte]) -> Vec<Byte> {
        self.absorb(function, &[message, &constant(&padding(function, message.len()))].concat())
    }

    /// HMAC's outer and inner one.
    fn key_blocks(&mut self, function: Function, key: &Term) -> [Vec<Byte>; 2] {
        let mut key = self.value(key);
        if key.len() > function.block_bytes() {
            key = self.hash(function, &key);
        }
        key.resize(function.block_bytes(), Byte::default());
        [0x5c, 0x36]
            .map(|pad| key.iter().map(|&byte| Byte { flips: byte.flips ^ pad, ..byte }).collect())
    }

    fn value(&mut self, term: &Term) -> Vec<Byte> {
        match *term {
            Term::Password => self.read(Input::Password, self.lengths.password),
            Term::Salt => self.read(Input::Salt, self.lengths.salt),
            Term::Last => self.read(Input::Last, self.lengths.last),
            Term::Text(bytes) => constant(bytes),
            Term::Join(parts) => parts.iter().flat_map(|part| self.value(part)).collect(),
            Term::Hash(function, parts) => {
                let message = self.value(&Term::Join(parts));
                self.hash(function, &message)
            }
            Term::Hmac(function, key, message) => {
                let ([outer, inner], message) =
                    (self.key_blocks(function, key), self.value(message));
                let digest = self.hash(function, &[inner, message].concat());
                self.hash(function, &[outer, digest].concat())
            }
            Term::Hex(inner) => {
                let text = self.value(inner);
                let [high, low] =
                    [4, 0].map(|bit| self.each_byte(&text, |from| Work::Digits(from, bit)));
                high.into_iter().zip(low).flat_map(<[Byte; 2]>::from).collect()
            }
            Term::Upper(inner) | Term::Lower(inner) => {
                let (text, first) =
                    (self.value(inner), if let Term::Upper(_) = term { b'a' } else { b'A' });
                self.each_byte(&text, |from| Work::Recase(from, first))
            }
            Term::Utf16(inner) => {
                self.value(inner).into_iter().flat_map(|byte| [byte, Byte::default()]).collect()
            }
            Term::Utf16Be(inner) => {
                self.value(inner).into_iter().flat_map(|byte| [Byte::default(), byte]).collect()
            }
            Term::Pick(inner, places) => {
                let all = self.value(inner);
                places.iter().map(|&place| all[usize::from(place)]).collect()
            }
            Term::Fold(inner) => {
                let all = self.value(inner);
                let words = self.words(&all, false);
                let mut sums = [words[0], words[1]];
                for (i, &word) in words.iter().enumerate().skip(2) {
                    sums[i % 2] = self.add(Work::Xor(sums[i % 2], word));
                }
                bytes_of(sums, false)
            }
            Term::Cisco { is_asa } => {
                let (salt, total) = self.lengths.in_cisco(is_asa);
                let mut block =
                    [self.value(&Term::Password), self.read(Input::Salt, salt)].concat();
                block.resize(total, Byte::default());
                block
            }
            Term::CramMd5 => {
                let blocks = self.key_blocks(Function::Md5, &Term::Password);
                blocks.map(|block| self.absorb(Function::Md5, &block)).concat()
            }
            Term::OldMySql => {
                let [mut first, mut second, mut sum] =
                    Term::OLD_MYSQL_START.map(|word| self.number(word));
                for byte in self.value(&Term::Password) {
                    let byte = self.words(&[byte], false)[0];
                    first = self.add(Work::OldMySql([first, second, sum, byte]));
                    (second, sum) = (first + 1, first + 2);
                }
                bytes_of([first, second], true)
            }
        }
    }
}
