//! Which stream is served next.
//!
//! The guess of rank r opens about 1/r as many accounts as the first. The most recoveries a second
//! therefore come from the stream with the least rank × time for a hash. That alone would leave costly
//! hashes waiting, so until all have met the likeliest guesses, the hindmost get half of the time.

use super::speed::Speed;

pub const LIKELIEST: u64 = 1000;

/// A stream that could be served.
#[derive(Clone, Copy)]
pub struct Offer {
    pub track: usize,
    pub stream: usize,
    /// The rank of its next guess.
    pub rank: u64,
    /// Its track's hashes a second.
    pub rate: f64,
    /// The asking device's speed on it, and what its next tile should take.
    pub speed: Speed,
    pub seconds: f64,
}

/// To what purpose a stream is served.
#[derive(Clone, Copy)]
pub enum Purpose {
    Yield,
    Fairness,
}

/// How much likelier each source's guesses have proved than was thought, given how many hashes each
/// has opened and its [promise](saltmine_candidates::Pace::promise) so far.
pub fn luck(sources: &[(usize, f64)]) -> Vec<f64> {
    // A source needs a few finds to be believed, and none is ever starved.
    const DOUBT: f64 = 3.0;
    let (opened, promised) = sources
        .iter()
        .fold((0.0, f64::MIN_POSITIVE), |sums, own| (sums.0 + own.0 as f64, sums.1 + own.1));
    let luck = |&(own, promise): &(usize, f64)| {
        ((own as f64 + DOUBT) / (opened * (promise / promised) + DOUBT)).clamp(0.25, 8.0)
    };
    sources.iter().map(luck).collect()
}

/// The workers' time that each purpose has had, with what running tiles should take.
#[derive(Default)]
pub struct Shares([f64; 2]);

impl Shares {
    pub fn charge(&mut self, purpose: Purpose, seconds: f64) {
        self.0[purpose as usize] += seconds;
    }

    pub fn choose(&self, offers: impl Iterator<Item = Offer> + Clone) -> Option<(Offer, Purpose)> {
        let seconds_a_recovery = |offer: &Offer| (offer.rank as f64 + 1.0) / offer.rate;
        let best = offers
            .clone()
            .min_by(|a, b| seconds_a_recovery(a).total_cmp(&seconds_a_recovery(b)))?;
        let hindmost = offers.min_by_key(|offer| offer.rank)?;
        let [for_yield, for_fairness] = self.0;
        let is_due = hindmost.rank < LIKELIEST.min(best.rank)
            && for_fairness + hindmost.seconds / 4.0 <= for_yield;
        Some(if is_due { (hindmost, Purpose::Fairness) } else { (best, Purpose::Yield) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_formats::Cost;

    /// The guesses that one account at each rate gets in so many seconds, in tiles of 50 ms.
    fn simulate<const N: usize>(rates: [f64; N], budget: f64) -> [u64; N] {
        let speed = Speed::new(1, 1, 0.05, Cost { seconds: 1.0, memory: 0 });
        let (mut ranks, mut shares) = ([0; N], Shares::default());
        while shares.0.iter().sum::<f64>() < budget {
            let offer = |track: usize| {
                let (rank, rate) = (ranks[track], rates[track]);
                Offer { track, stream: 0, rank, rate, speed, seconds: (0.05 * rate).ceil() / rate }
            };
            let (chosen, purpose) = shares.choose((0..N).map(offer)).unwrap();
            ranks[chosen.track] += (chosen.seconds * chosen.rate).round() as u64;
            shares.charge(purpose, chosen.seconds);
        }
        ranks
    }

    #[test]
    fn a_source_that_opens_more_than_it_promised_is_worth_more() {
        assert_eq!(luck(&[(0, 5.0), (0, 0.5), (0, 0.0)]), [1.0; 3]);
        assert_eq!(luck(&[(50, 5.0), (5, 0.5)]), [1.0; 2]);
        let [plain, lucky] = luck(&[(5, 5.0), (50, 0.5)])[..] else { panic!() };
        assert!(plain == 0.25 && lucky > 5.0);
    }

    #[test]
    fn guesses_go_with_speed_once_all_have_had_the_likeliest() {
        let [fast, slow] = simulate([1e6, 1e3], 100.0);
        assert!((900..1100).contains(&(fast / slow)), "{fast} and {slow}");
    }

    #[test]
    fn a_costly_hash_gets_the_likeliest_guesses_without_starving_the_rest() {
        let [fast, others @ .., slow] = simulate([1e6, 1e6, 1e6, 1e6, 4.0], 100.0);
        assert!(
            slow >= 200 && fast >= 10_000_000 && others.iter().all(|&other| other >= 10_000_000)
        );
    }
}
