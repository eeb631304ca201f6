//! Kernel source, and what a compiler makes of it.

use super::Info;
use std::fmt::{Display, Write};

const PRELUDE: &str = include_str!("prelude.h");

/// A program in the dialect of `prelude.h`, which comes first in it.
#[derive(Clone, Debug)]
pub struct Source {
    text: String,
    register_cap: Option<u32>,
    shared_bytes: usize,
}

impl Default for Source {
    fn default() -> Self {
        Self { text: PRELUDE.into(), register_cap: None, shared_bytes: 0 }
    }
}

impl Source {
    /// Appends a parameter.
    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        let _ = writeln!(self.text, "#define {name} {value}");
        self
    }

    /// Appends code.
    pub fn code(mut self, code: &str) -> Self {
        self.text.push('\n');
        self.text.push_str(code);
        self
    }

    /// Limits each thread's registers, where the compiler can. Zero is no limit.
    pub fn cap_registers(self, registers: u32) -> Self {
        Self { register_cap: (registers > 0).then_some(registers), ..self }
    }

    /// Sets the size of `DECLARE_SHARED`'s memory, a multiple of 16.
    pub fn share(self, shared_bytes: usize) -> Self {
        Self { shared_bytes, ..self }.define("SHARED_BYTES", shared_bytes)
    }

    pub(super) fn shared_bytes(&self) -> usize {
        self.shared_bytes
    }

    /// All the shared memory that one of its groups takes on `device`, in bytes.
    pub fn shared_bytes_on(&self, device: &Info) -> usize {
        let exchanges = self.text[PRELUDE.len()..].contains("DECLARE_EXCHANGE(");
        self.shared_bytes + if exchanges { device.exchange_bytes() } else { 0 }
    }

    /// The whole program.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn register_cap(&self) -> Option<u32> {
        self.register_cap
    }

    pub(super) fn cache_key(&self) -> String {
        format!("kernel {:?} {}", self.register_cap, self.text)
    }
}

/// A compiled program.
#[derive(Clone, Debug)]
pub struct Binary {
    /// What the driver loads.
    pub code: Vec<u8>,
    /// What the compiler said.
    pub log: String,
}

/// What one kernel takes of a multiprocessor.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Usage {
    /// The kernel's name.
    pub kernel: String,
    /// Registers for each thread.
    pub registers: u32,
    /// Bytes of registers that are stored to memory for lack of room.
    pub spilled_bytes: u32,
    /// Bytes of stack, which holds the arrays that are indexed at run time.
    pub stack_bytes: u32,
}

impl Binary {
    /// Each kernel's usage. Only NVIDIA's compilers report it, and not for PTX.
    pub fn usage(&self) -> Vec<Usage> {
        let entry = |report: &str| {
            let before = |unit: &str| report.split_once(unit)?.0.rsplit(' ').next()?.parse().ok();
            Some(Usage {
                kernel: report.split_once('\'')?.0.to_owned(),
                registers: before(" registers")?,
                spilled_bytes: before(" bytes spill stores")?,
                stack_bytes: before(" bytes stack frame")?,
            })
        };
        self.log.split("Compiling entry function '").skip(1).filter_map(entry).collect()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [self.log.replace('\0', "").as_bytes(), &[0], &self.code].concat()
    }

    pub(super) fn from_bytes(mut bytes: Vec<u8>) -> Option<Self> {
        let code = bytes.split_off(bytes.iter().position(|&byte| byte == 0)? + 1);
        bytes.pop();
        Some(Self { code, log: String::from_utf8(bytes).ok()? })
    }
}
