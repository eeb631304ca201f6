//! Names, quoted so that each language takes them as they are.

use saltmine_candidates::escape::is_harmful;
use shell_quote::Sh;

pub fn shell(text: &str) -> String {
    String::from_utf8_lossy(&Sh::quote_vec(text)).into()
}

/// Between two marks, of which the closing one is doubled within.
pub fn within(opening: char, text: &str, closing: char) -> String {
    format!("{opening}{}{closing}", text.replace(closing, &format!("{closing}{closing}")))
}

/// PowerShell takes four typographic quotation marks for the plain one.
pub fn powershell(text: &str) -> String {
    let doubled = text
        .chars()
        .flat_map(|own| [Some(own), matches!(own, '\'' | '\u{2018}'..='\u{201b}').then_some(own)]);
    format!("'{}'", String::from_iter(doubled.flatten()))
}

pub fn postgresql(name: &str) -> String {
    if !name.contains(is_harmful) {
        return within('"', name, '"');
    }
    let spell = |own: char| {
        if is_harmful(own) || own == '\\' {
            format!("\\{:04x}", u32::from(own))
        } else {
            own.into()
        }
    };
    format!("U&{}", within('"', &String::from_iter(name.chars().map(spell)), '"'))
}
