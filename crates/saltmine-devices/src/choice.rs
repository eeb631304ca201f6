//! From what the user names to open devices.

use crate::gpu::{Api, Gpu};
use crate::{Cpu, Error, Result};
use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

/// When to spend time on making a kernel faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum When {
    /// Not at all.
    Never,
    /// In the background, once the job has shown that it is long enough to gain.
    #[default]
    Repaid,
    /// Before the first batch.
    Upfront,
}

/// Settings for every device.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// CPU threads; one for each core if `None`.
    pub threads: Option<NonZero<usize>>,
    /// The folder for compiled kernels and tunings; nothing is kept if `None`.
    pub cache: Option<PathBuf>,
    /// When to compile kernels for particular lengths.
    pub specialise: When,
    /// When to search for the fastest work sizes and kernel variants.
    pub tune: When,
}

/// An open device.
#[derive(Clone)]
pub enum Device {
    /// The host's cores.
    Cpu(Cpu),
    /// Anything driven through CUDA or OpenCL.
    Gpu(Arc<Gpu>),
}

impl Device {
    /// Its name and what it is, for people.
    pub fn description(&self) -> String {
        match self {
            Self::Cpu(Cpu { threads: 1, instruction_sets, .. }) => {
                format!("cpu (1 thread, {})", instruction_sets[0])
            }
            Self::Cpu(cpu) => format!("cpu ({} threads, {})", cpu.threads, cpu.instruction_sets[0]),
            Self::Gpu(gpu) => format!("{self} ({})", gpu.info.name),
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu(_) => f.write_str("cpu"),
            Self::Gpu(gpu) => write!(f, "{}:{}", gpu.info.api, gpu.info.index),
        }
    }
}

/// A device as the user names it: `auto`, `cpu`, `cuda[:N]` or `opencl[:N]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Every graphics card, through CUDA if that works and else through OpenCL. The CPU if
    /// there is none.
    Auto,
    /// The host's cores.
    Cpu,
    /// One device of an API, counted from 0, or all of them.
    Gpu(Api, Option<usize>),
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::Missing("expected auto, cpu, cuda[:N] or opencl[:N]".into());
        let (name, index) = match text.split_once(':') {
            Some((name, index)) => (name, Some(index.parse().map_err(|_| unknown())?)),
            None => (text, None),
        };
        match (name, index) {
            ("auto", None) => Ok(Self::Auto),
            ("cpu", None) => Ok(Self::Cpu),
            ("cuda", _) => Ok(Self::Gpu(Api::Cuda, index)),
            ("opencl", _) => Ok(Self::Gpu(Api::OpenCl, index)),
            _ => Err(unknown()),
        }
    }
}

impl Choice {
    /// Opens what this names.
    pub fn open(self, options: &Options) -> Result<Vec<Device>> {
        self.open_reporting(options, &mut |_| {})
    }

    /// Opens what `choices` name, each device once, or [`Auto`](Self::Auto) if they are none.
    /// `passed_over` is told of each card that `Auto` saw but could not use.
    pub fn open_all(
        choices: &[Self],
        options: &Options,
        passed_over: &mut dyn FnMut(String),
    ) -> Result<Vec<Device>> {
        let mut devices: Vec<Device> = Vec::new();
        for choice in if choices.is_empty() { &[Self::Auto] } else { choices } {
            for device in choice.open_reporting(options, passed_over)? {
                if devices.iter().all(|open| open.to_string() != device.to_string()) {
                    devices.push(device);
                }
            }
        }
        Ok(devices)
    }

    fn open_reporting(
        self,
        options: &Options,
        passed_over: &mut dyn FnMut(String),
    ) -> Result<Vec<Device>> {
        match self {
            Self::Cpu => Ok(vec![Device::Cpu(Cpu::new(options))]),
            Self::Gpu(api, wanted) => {
                let count = api.list()?.len();
                let indices = match wanted {
                    Some(index) if index >= count => {
                        let message = format!("there is no {api}:{index}; see `saltmine devices`");
                        return Err(Error::Missing(message));
                    }
                    Some(index) => index..index + 1,
                    None => 0..count,
                };
                indices.map(|index| Gpu::open(api, index, options).map(Device::Gpu)).collect()
            }
            Self::Auto => {
                for api in Api::ALL {
                    let mut cards = Vec::new();
                    for info in api.list().unwrap_or_default().iter().filter(|info| info.is_card) {
                        match Gpu::open(api, info.index, options) {
                            Ok(gpu) => cards.push(Device::Gpu(gpu)),
                            Err(error) => {
                                passed_over(format!("{api}:{} is not used: {error}", info.index));
                            }
                        }
                    }
                    if !cards.is_empty() {
                        return Ok(cards);
                    }
                }
                Self::Cpu.open(options)
            }
        }
    }
}
