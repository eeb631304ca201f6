//! A scheme and its costs, as the command line names them.

use crate::output;
use anyhow::{Context, Error, Result, bail};
use saltmine_formats::{Hash, SCHEMES, Scheme, Setting};

/// A setting with a random salt, at `cost` or else the usual one.
pub fn new_setting(scheme: &Scheme, cost: Option<u32>) -> Result<Setting> {
    let cost = match (&scheme.extras.costs, cost) {
        (None, Some(_)) => bail!("{} has no cost setting", scheme.name),
        (Some(scale), Some(cost)) if !scale.range.contains(&cost) => {
            bail!("{}'s cost is from {} to {}", scheme.name, scale.range.start(), scale.range.end())
        }
        (scale, cost) => cost.or(scale.as_ref().map(|scale| scale.usual)).unwrap_or(0),
    };
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(Error::msg).context("no random salt can be had")?;
    Ok(scheme.new_setting(cost, random))
}

/// The scheme and setting that `text` begins with.
pub fn read_setting(
    scheme: Option<&'static Scheme>,
    text: &str,
) -> Result<(&'static Scheme, Setting)> {
    let scheme = scheme.or_else(|| SCHEMES.iter().copied().find(|scheme| scheme.claims(text)));
    let scheme = scheme.context("the setting belongs to no scheme; name one with --scheme")?;
    let reading = scheme.reading(text).context("the setting is unreadable")?;
    reading.warning.into_iter().for_each(output::note);
    Ok((scheme, reading.setting))
}

/// The scheme and costs of a hash, or of any beginning of one that has them all. A marker alone stands
/// for the usual costs.
pub fn read_beginning(
    named: Option<&'static Scheme>,
    text: &str,
) -> Result<(&'static Scheme, Setting)> {
    let inner = text
        .trim()
        .split_once('}')
        .map(|(_, rest)| rest)
        .filter(|rest| rest.starts_with(['$', '_']) && text.starts_with('{'));
    let text = inner.unwrap_or(text.trim());
    let is_marker = |scheme: &&'static Scheme| {
        scheme.name == text
            || scheme
                .prefixes
                .iter()
                .any(|prefix| [*prefix, prefix.trim_end_matches(['$', ':', '.'])].contains(&text))
    };
    if let Some(scheme) = SCHEMES.iter().copied().find(is_marker) {
        return Ok((scheme, new_setting(scheme, None)?));
    }
    let named = named.or_else(|| Some(Hash::parse(text).ok()?.0.scheme));
    read_setting(named, text).or_else(|error| {
        let read = |whole: String| {
            let scheme =
                named.or_else(|| SCHEMES.iter().copied().find(|scheme| scheme.claims(&whole)))?;
            Some((scheme, scheme.reading(&whole).ok()?.setting))
        };
        endings().find_map(|ending| read(format!("{text}{ending}"))).ok_or(error)
    })
}

/// What may complete a beginning: a salt, and perhaps a digest. They have letters alone, which add to no number.
fn endings() -> impl Iterator<Item = String> {
    let with = |separator: &'static str| {
        let salts = (1..=64).rev().cycle().skip(32).take(64).map(|length| "A".repeat(length));
        let digests = move |salt: String| {
            [0, 43, 64].map(|length| {
                if length == 0 {
                    salt.clone()
                } else {
                    format!("{salt}{separator}{}", "A".repeat(length))
                }
            })
        };
        salts
            .flat_map(digests)
            .flat_map(move |rest| [format!("{separator}{rest}"), format!("${rest}"), rest])
    };
    ["$", ":", "."].into_iter().flat_map(with)
}
