//! The host's part of a wave.

use rayon::prelude::*;
use saltmine_devices::Device;

/// Which cores do it.
#[derive(Clone, Copy)]
pub enum Cores {
    /// The calling thread, since the others have waves of their own.
    One,
    /// All, to keep up with a GPU.
    All,
}

/// So many pieces for each core even out their loads.
const PIECES_PER_CORE: usize = 4;

impl Cores {
    /// Those that serve `device`.
    pub fn of(device: &Device) -> Self {
        if let Device::Gpu(_) = device { Self::All } else { Self::One }
    }

    /// What `make` appends for each number below `count`, in order.
    pub fn gather<T: Send>(
        self,
        count: usize,
        make: &(dyn Fn(usize, &mut Vec<T>) + Sync),
    ) -> Vec<T> {
        let piece = |first: usize, most: usize| {
            let mut made = Vec::new();
            (first..count.min(first + most)).for_each(|number| make(number, &mut made));
            made
        };
        let Self::All = self else { return piece(0, count) };
        let most = count.div_ceil(PIECES_PER_CORE * rayon::current_num_threads()).max(1);
        let pieces: Vec<Vec<T>> =
            (0..count.div_ceil(most)).into_par_iter().map(|i| piece(i * most, most)).collect();
        let mut all = Vec::with_capacity(pieces.iter().map(Vec::len).sum());
        pieces.into_iter().for_each(|mut piece| all.append(&mut piece));
        all
    }
}
