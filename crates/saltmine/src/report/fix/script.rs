//! The fixes in one language, as a file for a person to review and run.

use super::{Fix, Language};
use crate::output::{count, printable};
use crate::report::Report;
use saltmine_engine::System;
use std::collections::BTreeMap;
use std::io::{self, Write};

impl Language {
    pub fn of(extension: &str) -> Option<Self> {
        let all = [
            ("sh", Self::Shell),
            ("sql", Self::Sql),
            ("ldif", Self::Ldif),
            ("ps1", Self::PowerShell),
        ];
        all.into_iter().find_map(|(own, language)| (own == extension).then_some(language))
    }
}

/// What to know before running the fixes for `system`.
fn caution(system: System) -> &'static str {
    match system {
        System::Unix => {
            "Each user must change their password at the next login. An account without one is locked."
        }
        System::Directory => {
            "For ldapmodify. pwdReset needs the ppolicy overlay, and a policy with pwdMustChange."
        }
        System::Windows => {
            "For Active Directory. For a local account, use `net user NAME /logonpasswordchg:yes`."
        }
        System::PostgreSql => {
            "These passwords stop working at once. Set a new one with psql's \\password, and then VALID UNTIL 'infinity'."
        }
        System::MySql | System::Oracle => {
            "Programs that log in with these passwords stop working until they are changed."
        }
        System::SqlServer => {
            "These logins stop working at once. Give each a new password, and then ENABLE it."
        }
        _ => "passwd and htpasswd ask for the new password.",
    }
}

pub fn write(report: &Report<'_>, language: Language, out: &mut dyn Write) -> io::Result<()> {
    let (mut parts, mut others) = (BTreeMap::<_, Vec<String>>::new(), 0);
    for place in report
        .to_fix()
        .filter(|&place| report.context.accepted.of(report.verdicts[place].account).is_none())
    {
        let verdict = &report.verdicts[place];
        match Fix::of(verdict.account, verdict.status) {
            Some(fix) if fix.language == Some(language) => parts
                .entry((&verdict.account.file, verdict.account.system))
                .or_default()
                .push(fix.text),
            other => others += usize::from(other.is_some()),
        }
    }
    let (opening, comment, gap) = match language {
        Language::Shell => ("#!/bin/sh\n", "#", ""),
        Language::Sql => ("", "--", ""),
        Language::Ldif => ("", "#", "\n"),
        // Without the mark, Windows PowerShell reads another encoding, in which a name could end its quotation.
        Language::PowerShell => ("\u{feff}", "#", ""),
    };
    writeln!(
        out,
        "{opening}{comment} Fixes from the audit of {}, the most urgent first. Review them before you run them,",
        &report.context.evidence.date[..10]
    )?;
    writeln!(
        out,
        "{comment} and run each part on the system that its file came from. Accepted accounts are left out."
    )?;
    if others > 0 {
        writeln!(
            out,
            "{comment} Not here: {}, whose fixes are in the report.",
            count(others, "account", "accounts")
        )?;
    }
    for ((file, system), fixes) in parts {
        writeln!(
            out,
            "\n{comment} From {}\n{comment} {}",
            printable(&file.to_string_lossy()),
            caution(system)
        )?;
        // An account may have several passwords.
        let mut written = std::collections::HashSet::new();
        fixes
            .iter()
            .filter(|fix| written.insert(*fix))
            .try_for_each(|fix| writeln!(out, "{gap}{fix}"))?;
    }
    Ok(())
}
