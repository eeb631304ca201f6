//! A command's arguments as single words, so that each can be passed on or withheld by itself.

use crate::Saltmine;
use clap::parser::ValueSource;
use clap::{ArgMatches, Command, CommandFactory};
use std::ffi::{OsStr, OsString};

/// The flags whose values tell of passwords.
const SECRET: [&str; 9] =
    ["known", "like", "remember", "words", "mask", "charset1", "charset2", "charset3", "charset4"];
pub const PLACEHOLDER: &str = "SEALED";

pub struct Word {
    /// Its argument's name in the program.
    pub id: String,
    /// `--flag=value`, so that no value can pass for another flag, or else a file.
    pub text: OsString,
    pub is_file: bool,
}

pub fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([format!("--{name}=").as_ref(), value.as_ref()])
}

pub fn of_this_process() -> Vec<OsString> {
    std::env::args_os().skip(1).collect()
}

/// What was given to the subcommand called `name`.
pub fn words(name: &str, matches: &ArgMatches) -> Vec<Word> {
    let (program, mut words) = (Saltmine::command(), Vec::new());
    for argument in program.find_subcommand(name).into_iter().flat_map(Command::get_arguments) {
        let id = argument.get_id().as_str();
        let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
        for value in matches.get_raw(id).filter(|_| is_given).into_iter().flatten() {
            let text = match argument.get_long() {
                Some(long) if argument.get_action().takes_values() => flag(long, value),
                Some(long) => format!("--{long}").into(),
                None => value.into(),
            };
            words.push(Word { id: id.into(), text, is_file: argument.is_positional() });
        }
    }
    words
}

/// The flags whose values name nobody.
const IMPERSONAL: [&str; 8] =
    ["time", "guesses", "month", "policy", "fail_on", "choices", "threads", "shard"];

/// A command's name, files and flags.
fn parts(arguments: &[OsString]) -> Option<(String, Vec<Word>, Vec<Word>)> {
    let line =
        [&"saltmine".into()].into_iter().chain(arguments).cloned().collect::<Vec<OsString>>();
    let matches = Saltmine::command().try_get_matches_from(line).expect("they were parsed before");
    let (name, matches) = matches.subcommand()?;
    let (files, flags) = words(name, matches).into_iter().partition(|word| word.is_file);
    Some((name.into(), files, flags))
}

/// The flags among `arguments`, without the values that tell of passwords, or in a report that `is_anonymous` of names.
pub fn for_report(arguments: &[OsString], is_anonymous: bool) -> Vec<String> {
    let told = |Word { id, text, .. }: Word| {
        let text = text.to_string_lossy();
        let has_pepper = id == "scheme" && text.contains(['"', '\'']);
        let is_withheld =
            SECRET.contains(&&*id) || has_pepper || is_anonymous && !IMPERSONAL.contains(&&*id);
        text.split_once('=')
            .filter(|_| is_withheld)
            .map_or(text.to_string(), |(flag, _)| format!("{flag}=…"))
    };
    let mut flags =
        Vec::from_iter(parts(arguments).into_iter().flat_map(|(.., flags)| flags).map(told));
    flags.dedup();
    flags
}

/// `arguments` with a placeholder for each secret, if they have any.
pub fn without_secrets(arguments: &[OsString]) -> Option<Vec<OsString>> {
    let (name, files, flags) = parts(arguments)?;
    let is_secret = |word: &Word| SECRET.contains(&&*word.id);
    flags.iter().any(is_secret).then(|| {
        let public =
            |word: Word| if is_secret(&word) { flag(&word.id, PLACEHOLDER) } else { word.text };
        let mut flags = Vec::from_iter(flags.into_iter().map(public));
        flags.dedup();
        let files = files.into_iter().map(|word| word.text);
        [name.into()].into_iter().chain(flags).chain(["--".into()]).chain(files).collect()
    })
}
