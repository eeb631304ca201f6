//! A file of rules, in hashcat's language or in John's.

use super::Rules;
use super::john::JohnRules;
use crate::{Error, in_file, script};
use saltmine_core::Rulebook;
use std::convert::Infallible;
use std::path::Path;

const SECTION: &str = "[list.rules:";
const USUAL_SECTION: &str = "wordlist";
const DEEPEST_INCLUDE: usize = 8;

/// The rules of one file.
pub struct RuleFile(pub(crate) Language);

pub(crate) enum Language {
    Hashcat(Rules),
    John(JohnRules),
}

type Line = (usize, Vec<u8>);

/// The name of the section of rules that `text` begins, in lower case.
fn section(text: &[u8]) -> Option<String> {
    let start =
        text.get(..SECTION.len()).filter(|start| start.eq_ignore_ascii_case(SECTION.as_bytes()))?;
    Some(
        String::from_utf8_lossy(text[start.len()..].trim_ascii_end().strip_suffix(b"]")?)
            .to_lowercase(),
    )
}

/// Adds the rules of some `lines`. `all` has the sections that they may include.
fn add(
    rules: &mut JohnRules,
    (lines, all): (&[Line], &[Line]),
    depth: usize,
    warn: &mut dyn FnMut(usize, String),
) {
    let mut is_hashcats = false;
    for (number, line) in
        lines.iter().filter(|(_, line)| !line.starts_with(b";") && !line.trim_ascii().is_empty())
    {
        let added = if let Some(switch) = line.strip_prefix(b"!!") {
            is_hashcats = switch.trim_ascii().ends_with(b"ON");
            Ok(())
        } else if let Some(name) = line.strip_prefix(b".include") {
            let own = section(name.trim_ascii())
                .and_then(|name| lines_of(&name, all))
                .filter(|_| depth < DEEPEST_INCLUDE);
            own.map(|own| add(rules, (own, all), depth + 1, warn))
                .ok_or("only a section of the same file can be included".into())
        } else {
            if is_hashcats { rules.push_hashcats(line) } else { rules.push(line) }
                .map_err(|cause| cause.to_string())
        };
        added.unwrap_or_else(|cause| warn(*number, cause));
    }
}

fn lines_of<'a>(name: &str, all: &'a [Line]) -> Option<&'a [Line]> {
    let rest =
        &all[all.iter().position(|(_, line)| section(line).is_some_and(|own| own == name))? + 1..];
    Some(&rest[..rest.iter().position(|(_, line)| line.starts_with(b"[")).unwrap_or(rest.len())])
}

impl RuleFile {
    /// Reads the file at `path`, or one section of John's as `john.conf:Name`. A file without sections
    /// is John's only if all of it is sound as that, and not as hashcat's. A bad rule is left out, and
    /// `warn` is told of it.
    pub fn read(path: &Path, mut warn: impl FnMut(String)) -> Result<Self, Error> {
        let named = path.to_str().and_then(|text| text.rsplit_once(':')).filter(|_| !path.exists());
        let (path, wanted) =
            named.map_or((path, None), |(file, name)| (Path::new(file), Some(name.to_lowercase())));
        let (mut hashcats, mut faults, mut names) = (Rules::default(), Vec::new(), Vec::new());
        script::read(path, |number, line| {
            names.extend(section(line));
            faults.extend(hashcats.push(line).err().map(|cause| (number, cause.to_string())));
            Ok::<_, Infallible>(())
        })?;
        let (mut lines, mut johns, mut own_faults) =
            (Vec::<Line>::new(), JohnRules::default(), Vec::new());
        if !faults.is_empty() || wanted.is_some() {
            script::read(path, |number, line| {
                lines.push((number, line.into()));
                Ok::<_, Infallible>(())
            })?;
            let chosen = match (wanted, &names[..]) {
                (None, []) => Some(&lines[..]),
                (None, [only]) => lines_of(only, &lines),
                (wanted, _) => lines_of(wanted.as_deref().unwrap_or(USUAL_SECTION), &lines),
            };
            let chosen = chosen.ok_or_else(|| {
                in_file(path)(format!(
                    "name one of its sections after a colon: {}",
                    names.join(", ")
                ))
            })?;
            add(&mut johns, (chosen, &lines), 0, &mut |number, cause| {
                own_faults.push((number, cause))
            });
        }
        let is_johns = !names.is_empty() || !faults.is_empty() && own_faults.is_empty();
        for (number, cause) in if is_johns { own_faults } else { faults } {
            warn(format!("{}:{number}: this rule is skipped: {cause}", path.display()));
        }
        match if is_johns {
            (johns.count(), Language::John(johns))
        } else {
            (hashcats.count(), Language::Hashcat(hashcats))
        } {
            (0, _) => Err(in_file(path)("it holds no sound rule")),
            (_, rules) => Ok(Self(rules)),
        }
    }
}
