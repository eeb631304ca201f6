//! How fast a device does a track, and so how large its tiles are.

use super::plan::Class;
use saltmine_core::Batch;
use saltmine_devices::Device;
use saltmine_formats::Cost;

/// How much larger a tile may be than the last, which may have been too small to time well.
const GROWTH: usize = 8;
/// A shorter tile of thousands of rules has too few words of one length to change them together.
const LEAST_FAST_SECONDS: f64 = 0.2;
/// Bounds the memory for the hits of a tile whose filter is weak.
const MOST_FALSE_HITS: usize = 1 << 24;

/// One device's measured speed on a track.
#[derive(Clone, Copy)]
pub struct Speed {
    pub width: usize,
    /// How many guesses it does best to try on a salt at once.
    pub grain: usize,
    workers: usize,
    /// Whether it is a CPU's beside a card.
    pub gives_way: bool,
    tile_seconds: f64,
    /// The size of its next tile.
    tile_hashes: usize,
    most_hashes: usize,
    /// Hashes a second, by one worker.
    rate: Option<f64>,
    pub hashes: u64,
    pub batches: u64,
}

impl Speed {
    pub fn new(width: usize, workers: usize, tile_seconds: f64, cost: Cost) -> Self {
        let widths = ((tile_seconds / 8.0 / cost.seconds) as usize).clamp(1, GROWTH);
        Self {
            width,
            grain: 1,
            workers,
            gives_way: false,
            tile_seconds,
            tile_hashes: width * widths,
            most_hashes: Batch::MAX_HASHES,
            rate: None,
            hashes: 0,
            batches: 0,
        }
    }

    /// The same, with the tiles that suit `class` on `device`.
    pub fn of(self, class: &Class, device: &Device) -> Self {
        // Bitslice DES on a core is faster where a whole pass shares its salt.
        let grain =
            if matches!(device, Device::Cpu(_)) && self.width >= 64 { self.width } else { 1 };
        let gives_way = matches!(device, Device::Cpu(cpu) if cpu.gives_way);
        let speed = Self { grain, gives_way, ..self };
        if class.has_weak_filter() {
            let most_hashes =
                ((MOST_FALSE_HITS as f64 / class.false_rate) as usize).min(Batch::MAX_HASHES);
            // Eight widths of a card may be minutes of confirming.
            Self { most_hashes, tile_hashes: self.width, ..speed }
        } else if class.kernels.is_fast() {
            let tile_seconds = self.tile_seconds.max(LEAST_FAST_SECONDS);
            Self { most_hashes: Batch::MAX_FAST_HASHES, tile_seconds, ..speed }
        } else {
            speed
        }
    }

    pub fn tile_hashes(&self) -> usize {
        self.tile_hashes
    }

    /// What its next tile should take.
    pub fn expected_seconds(&self, cost: Cost) -> f64 {
        self.rate.map_or(cost.seconds, |rate| self.tile_hashes as f64 / rate)
    }

    /// Hashes a second, by all its workers.
    pub fn rate(&self) -> Option<f64> {
        Some(self.rate? * self.workers as f64)
    }

    /// The same, or before any measurement what it would be if all SIMD lanes were free.
    pub fn hoped_rate(&self, cost: Cost) -> f64 {
        self.rate().unwrap_or((self.width * self.workers) as f64 / cost.seconds)
    }

    pub fn observe(&mut self, hashes: usize, seconds: f64) {
        self.hashes += hashes as u64;
        self.batches += 1;
        let measured = hashes as f64 / seconds;
        // The remnant of a chunk does not fill the device, so it can only show a higher speed.
        let rate = match self.rate {
            Some(rate) if measured < rate && seconds < self.tile_seconds / 2.0 => rate,
            Some(rate) if measured < 2.0 * rate => (rate + measured) / 2.0,
            _ => measured,
        };
        self.rate = Some(rate);
        let wanted = ((rate * self.tile_seconds) as usize)
            .min(self.tile_hashes * GROWTH)
            .min(self.most_hashes);
        self.resize(wanted);
    }

    /// Shrinks the next tile to allow for false hits, which took `seconds` to confirm in the last.
    /// The rate stays, or the descrypt parts of the same hashes would take most of the run.
    pub fn allow_for_confirming(&mut self, hashes: usize, seconds: f64) {
        self.resize(self.tile_hashes.min((hashes as f64 / seconds * self.tile_seconds) as usize));
    }

    fn resize(&mut self, wanted: usize) {
        self.tile_hashes = (wanted / self.width).max(1) * self.width;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_devices::Cpu;

    #[test]
    fn a_cards_first_tile_holds_fifty_yescrypt_accounts_by_fifty_guesses() {
        let scheme = saltmine_formats::named("yescrypt").unwrap();
        let cost = scheme.new_setting(5, [0; 16]).kdf.cost();
        assert!(Speed::new(132 * 16, 2, 0.5, cost).tile_hashes() >= 50 * 50);
    }

    #[test]
    fn tiles_start_small_and_stop_growing_early_where_every_hash_may_be_a_hit() {
        let sizes = |name| {
            let scheme = saltmine_formats::named(name).unwrap();
            let hash = saltmine_formats::Hash::new(scheme, b"", scheme.new_setting(0, [0; 16]));
            let class = super::super::plan::plan(&[hash], vec![0], &[]).1.remove(0);
            let mut speed = Speed::new(512, 1, 0.5, class.cost)
                .of(&class, &Device::Cpu(Cpu::new(&Default::default())));
            let first = speed.tile_hashes();
            (0..20).for_each(|_| speed.observe(1 << 40, 1.0));
            [first, speed.tile_hashes()]
        };
        assert_eq!(sizes("bigcrypt"), [512, MOST_FALSE_HITS]);
        assert_eq!(sizes("md5crypt"), [8 * 512, Batch::MAX_HASHES]);
    }

    #[test]
    fn slow_confirming_shrinks_tiles_and_leaves_the_rate() {
        let mut speed = Speed::new(100, 1, 0.5, Cost { seconds: 1e-6, memory: 0 });
        speed.observe(8000, 0.125);
        speed.allow_for_confirming(8000, 0.125);
        assert_eq!(speed.tile_hashes(), 6400);
        speed.allow_for_confirming(8000, 4.0);
        assert_eq!((speed.tile_hashes(), speed.rate()), (1000, Some(64_000.0)));
    }
}
