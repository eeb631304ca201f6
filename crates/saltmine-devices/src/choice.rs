//! From what the user names to open devices.

use crate::gpu::{Api, Gpu, Info};
use crate::{Cpu, Error, Result};
use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

/// The cores that are left to each card's own threads.
const CORES_PER_CARD: usize = 2;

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

impl When {
    /// Whether the time has come, given whether the job at hand would repay it.
    pub fn is_due(self, is_repaid: bool) -> bool {
        self == Self::Upfront || self == Self::Repaid && is_repaid
    }
}

/// Settings for every device.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// CPU threads. If `None`, one for each core that no card needs.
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
    /// What its driver says of it, unless it is the CPU.
    pub fn info(&self) -> Option<&Info> {
        match self {
            Self::Cpu(_) => None,
            Self::Gpu(gpu) => Some(&gpu.info),
        }
    }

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
    /// Every graphics card, and the cores that are not needed to feed them.
    Auto,
    /// Every graphics card, through CUDA if that works and else through OpenCL. The CPU if
    /// there is none.
    Cards,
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
        Self::open_all(&[self], options, &mut |_| {})
    }

    /// Opens what `choices` name, or [`Auto`](Self::Auto) if they are none: each device once, and
    /// the CPU last. `passed_over` is told of each card that was seen and is not used.
    pub fn open_all(
        choices: &[Self],
        options: &Options,
        passed_over: &mut dyn FnMut(String),
    ) -> Result<Vec<Device>> {
        let choices = if choices.is_empty() { &[Self::Auto] } else { choices };
        let mut gpus: Vec<Arc<Gpu>> = Vec::new();
        for &choice in choices {
            let is_named = matches!(choice, Self::Gpu(..));
            for info in choice.list()? {
                let name = format!("{}:{}", info.api, info.index);
                match gpus.iter().map(|gpu| &gpu.info).find(|open| covers(open, &info, is_named)) {
                    Some(Info { api, index, .. })
                        if is_named && (*api, *index) != (info.api, info.index) =>
                    {
                        passed_over(format!("{name} is the same card as {api}:{index}"));
                    }
                    Some(_) => {}
                    None => match Gpu::open(info.api, info.index, options) {
                        Ok(gpu) => gpus.push(gpu),
                        Err(error) if is_named => return Err(error),
                        Err(error) => passed_over(format!("{name} is not used: {error}")),
                    },
                }
            }
        }
        let (mut cpu, cards) =
            (Cpu::new(options), gpus.iter().filter(|gpu| gpu.info.is_card).count());
        if options.threads.is_none() {
            cpu.threads = cpu.threads.saturating_sub(CORES_PER_CARD * cards);
        }
        let wants_cpu = gpus.is_empty()
            || choices.contains(&Self::Cpu)
            || choices.contains(&Self::Auto) && cpu.threads > 0;
        let cpu = Cpu { threads: cpu.threads.max(1), gives_way: cards > 0, ..cpu };
        Ok(gpus.into_iter().map(Device::Gpu).chain(wants_cpu.then_some(Device::Cpu(cpu))).collect())
    }

    /// The GPUs that this names.
    fn list(self) -> Result<Vec<Info>> {
        match self {
            Self::Cpu => Ok(Vec::new()),
            Self::Gpu(api, None) => api.list(),
            Self::Gpu(api, Some(index)) => {
                let message = format!("there is no {api}:{index}; see `saltmine devices`");
                Ok(vec![api.list()?.into_iter().nth(index).ok_or(Error::Missing(message))?])
            }
            Self::Auto | Self::Cards => {
                // Each driver takes a tenth of a second or more to start.
                let (cuda, opencl) = rayon::join(|| Api::Cuda.list(), || Api::OpenCl.list());
                let all = cuda.into_iter().chain(opencl).flatten();
                Ok(all.filter(|info| info.is_card).collect())
            }
        }
    }
}

/// Whether `other` is to be left alone once `open` is in use. Unless it was named, that goes for
/// every NVIDIA card that OpenCL adds to CUDA's, since a scheduler may have hidden it from CUDA.
fn covers(open: &Info, other: &Info, is_named: bool) -> bool {
    // Two OpenCL drivers may offer one card, and two slices of a card under CUDA share its name.
    let is_same_card = open.uuid.is_some() && open.uuid == other.uuid;
    if open.api == other.api {
        return open.index == other.index || open.api == Api::OpenCl && is_same_card;
    }
    is_same_card || !is_named && open.is_nvidia && other.is_nvidia
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_used_once_and_another_makers_beside_it() {
        let cuda = Info { uuid: Some([1; 16]), ..Info::example() };
        let same = Info { api: Api::OpenCl, index: 3, ..cuda.clone() };
        let hidden = Info { uuid: Some([2; 16]), ..same.clone() };
        let foreign = Info { is_nvidia: false, uuid: None, ..same.clone() };
        let second = Info { index: 1, uuid: Some([2; 16]), ..cuda.clone() };
        let covered = |is_named| {
            [&cuda, &same, &hidden, &foreign, &second].map(|other| covers(&cuda, other, is_named))
        };
        assert_eq!(covered(true), [true, true, false, false, false]);
        assert_eq!(covered(false), [true, true, true, false, false]);
        assert!(covers(&same, &Info { index: 4, ..same.clone() }, false));
    }
}
