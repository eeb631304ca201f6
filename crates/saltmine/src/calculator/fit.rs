//! Finds the highest costs that a login can afford: memory first, and then time.

use saltmine_formats::{Hash, Scheme, Setting};
use std::ops::RangeInclusive;
use std::time::Instant;

/// How often a choice is timed and then corrected.
const ATTEMPTS: usize = 6;
/// The part of the delay to aim for, since two timings never quite agree.
const AIM: f64 = 0.97;

#[derive(Clone, Copy)]
pub struct Budget {
    pub seconds: f64,
    pub memory: u64,
}

pub struct Fitted {
    /// The scheme's main cost.
    pub cost: u32,
    pub setting: Setting,
    pub seconds: f64,
}

const PASSWORD: &[u8] = b"password";

/// The best of up to three timings.
fn seconds_of<T>(login: impl Fn() -> T) -> f64 {
    let (mut best, first) = (f64::MAX, Instant::now());
    for _ in (0..3).take_while(|_| first.elapsed().as_secs() < 1) {
        let start = Instant::now();
        std::hint::black_box(login());
        best = best.min(start.elapsed().as_secs_f64());
    }
    best
}

/// Whether this system's libxcrypt has `scheme`, and so times its logins.
pub fn is_the_systems(scheme: &'static Scheme) -> bool {
    let hash = || {
        Hash::new(scheme, PASSWORD, scheme.new_setting(scheme.least_cost(), *b"a salt to go by."))
            .to_string()
    };
    xcrypt::is_installed()
        && !scheme.extras.is_of_files
        && Some(hash()).is_some_and(|hash| xcrypt::crypt(PASSWORD, &hash) == Some(hash))
}

/// What one login takes here, on one thread and in fresh memory: by libxcrypt, or else by the scheme's reference.
pub fn login_seconds(scheme: &'static Scheme, setting: &Setting) -> f64 {
    let text = is_the_systems(scheme).then(|| {
        let cheap = scheme.new_setting(scheme.least_cost(), [0; 16]);
        // Only the costs and the salt count, so any digest will do.
        Hash::of(scheme, setting.clone(), scheme.digest(PASSWORD, &cheap)).to_string()
    });
    match text.filter(|text| xcrypt::crypt(PASSWORD, text).is_some()) {
        Some(text) => seconds_of(|| xcrypt::crypt(PASSWORD, &text)),
        None => seconds_of(|| scheme.digest(PASSWORD, setting)),
    }
}

/// The last of `range` that `fits`, if it holds for all below some value, and otherwise the first.
fn last_fitting(range: RangeInclusive<u32>, fits: impl Fn(u32) -> bool) -> u32 {
    let (mut low, mut high) = range.into_inner();
    while low < high {
        let middle = low + (high - low).div_ceil(2);
        (low, high) = if fits(middle) { (middle, high) } else { (low, middle - 1) };
    }
    low
}

/// The highest costs within `budget` by the scheme's own estimate, or else the lowest. There are none
/// if even those take too much memory.
fn choose(scheme: &Scheme, budget: Budget) -> Option<(u32, Setting)> {
    let range = scheme.extras.costs.as_ref()?.range.clone();
    // Where each cost doubles the memory, a few kilobytes of state should not halve the choice.
    let most = budget.memory + if *range.end() < 64 { budget.memory / 50 } else { 0 };
    let has_room = |setting: &Setting| setting.kdf.cost().memory <= most;
    let fits =
        |setting: &Setting| has_room(setting) && setting.kdf.cost().seconds <= budget.seconds;
    let quickest = |cost: u32| {
        let setting = scheme.new_setting(cost, *b"a salt to go by.");
        with_time_cost(&setting, 0).unwrap_or(setting)
    };

    let mut cost = last_fitting(range.clone(), |cost| fits(&quickest(cost)));
    if cost < *range.end() && has_room(&quickest(cost + 1)) {
        // A timing is good for three digits.
        cost -= cost % 10u32.pow(cost.max(100).ilog10() - 2);
    }
    let setting = Some(quickest(cost)).filter(has_room)?;
    let slower = |step: u32| with_time_cost(&setting, step);
    let step =
        last_fitting(0..=u32::MAX, |step| slower(step).is_some_and(|setting| fits(&setting)));
    Some((cost, slower(step).unwrap_or(setting)))
}

/// The costliest setting that `time` finds within `budget`.
pub fn fit(scheme: &Scheme, budget: Budget, time: impl Fn(&Setting) -> f64) -> Option<Fitted> {
    let (mut tried, mut slowness): (Vec<Fitted>, f64) = (Vec::new(), 1.0);
    for _ in 0..ATTEMPTS {
        let (cost, setting) =
            choose(scheme, Budget { seconds: AIM * budget.seconds / slowness, ..budget })?;
        if tried.iter().any(|earlier| earlier.setting == setting) {
            break;
        }
        let seconds = time(&setting);
        slowness = seconds / setting.kdf.cost().seconds;
        tried.push(Fitted { cost, setting, seconds });
        if (0.9..=1.0).contains(&(seconds / budget.seconds)) {
            break;
        }
    }
    let work = |fitted: &Fitted| fitted.setting.kdf.cost().seconds;
    tried.retain(|fitted| fitted.seconds <= budget.seconds);
    tried.into_iter().max_by(|a, b| work(a).total_cmp(&work(b)))
}

fn with_time_cost(setting: &Setting, step: u32) -> Option<Setting> {
    Some(Setting { kdf: setting.kdf.with_time_cost(step)?, ..setting.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_formats::{SCHEMES, named};

    /// On a machine that is so much slower than the estimates.
    fn fit_at(slowness: f64, scheme: &Scheme, seconds: f64, memory: u64) -> Option<Fitted> {
        fit(scheme, Budget { seconds, memory }, |setting| slowness * setting.kdf.cost().seconds)
    }

    #[test]
    fn every_scheme_uses_most_of_the_delay_and_no_more() {
        for &scheme in SCHEMES
            .iter()
            .filter(|scheme| scheme.extras.costs.is_some() && !scheme.extras.is_of_files)
        {
            for slowness in [0.3, 1.0, 7.0] {
                let fitted = fit_at(slowness, scheme, 0.1, 1 << 30).unwrap();
                assert!((0.04..=0.1).contains(&fitted.seconds), "{scheme:?}: {}", fitted.seconds);
            }
        }
    }

    #[test]
    fn memory_is_filled_before_time() {
        let costs = |name: &str, seconds: f64, memory: u64| {
            let scheme = named(name).unwrap();
            fit_at(1.0, scheme, seconds, memory).map(|fitted| fitted.setting.kdf.describe())
        };
        assert_eq!(costs("argon2id", 0.5, 64 << 20).unwrap(), "m=65536, t=14, p=1");
        assert_eq!(costs("pomelo", 0.5, 1 << 20).unwrap(), "t=10, m=7");
        assert!(costs("yescrypt", 9.0, 64 << 20).unwrap().contains("N=2^14, r=32"));
        assert_eq!(costs("argon2id", 0.5, 1 << 19), None);
        assert_eq!(costs("bcrypt", 1e-5, 1 << 20), None);
    }
}
