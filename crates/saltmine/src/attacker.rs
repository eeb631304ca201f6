//! How fast an attacker with one H100 guesses, by saltmine's own figures from that card.

use saltmine_formats::Kdf;
use std::sync::LazyLock;

pub const CARD: &str = "NVIDIA H100";

/// The work that was measured, and its hashes a second.
static FIGURES: LazyLock<Vec<(Kdf, f64)>> = LazyLock::new(|| {
    let figure = |line: &str| {
        let (name, rate) = line.split_once('\t')?;
        let scheme = saltmine_formats::named(name)?;
        Some((scheme.new_setting(scheme.usual_cost(), [0; 16]).kdf, rate.parse().ok()?))
    };
    let lines = include_str!("../data/h100.tsv").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| figure(line).expect("a scheme and its rate")).collect()
});

/// The guesses a second at `kdf`, scaled by cost from the figure of its family, if that has one.
pub fn rate(kdf: Kdf) -> Option<f64> {
    let (measured, rate) =
        FIGURES.iter().find(|(measured, _)| measured.cheapest() == kdf.cheapest())?;
    Some(rate * measured.cost().seconds / kdf.cost().seconds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_formats::{SCHEMES, named};

    /// These costs were run on the card too.
    #[test]
    fn a_figure_scales_to_other_costs() {
        for (name, cost, measured) in
            [("bcrypt", 10, 16.4e3), ("yescrypt", 6, 13.2e3), ("makwa", 24_900, 39e3)]
        {
            let ratio =
                rate(named(name).unwrap().new_setting(cost, [0; 16]).kdf).unwrap() / measured;
            assert!((0.8..1.4).contains(&ratio), "{name}: {ratio}");
        }
    }

    #[test]
    fn every_scheme_that_can_be_chosen_has_a_figure() {
        for scheme in SCHEMES.iter().filter(|scheme| {
            scheme.extras.costs.is_some()
                && !scheme.extras.is_of_files
                && !scheme.extras.is_one_products
        }) {
            assert!(
                rate(scheme.new_setting(scheme.least_cost(), [0; 16]).kdf).is_some(),
                "{scheme}"
            );
        }
    }
}
