//! What decides how much harm a weak password does: its account's rights, and whether that can be used.

use jiff::civil::Date;
use std::fmt;
use std::num::NonZero;

const FIRST_DAY: Date = Date::constant(1970, 1, 1);
const DAY_SECONDS: i64 = 86_400;
/// Windows counts tenths of microseconds, from so many days before 1970.
const WINDOWS_DAYS: i64 = 134_774;
/// `chage` too takes a longer life of a password for none.
const ENDLESS_DAYS: i64 = 10_000;

/// The groups whose members can do anything, in lower case.
const ADMINISTRATORS: [&str; 14] = [
    "root",
    "sudo",
    "wheel",
    "admin",
    "admins",
    "administrators",
    "domain admins",
    "enterprise admins",
    "schema admins",
    "key admins",
    "account operators",
    "backup operators",
    "server operators",
    "dnsadmins",
];

/// A day from 1970 to 2149.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(NonZero<u16>);

impl Day {
    /// The day so many `days` after the first of 1970. Systems write zero, less or far more for none.
    pub fn new(days: i64) -> Option<Self> {
        NonZero::new(days.try_into().ok()?).map(Self)
    }

    /// That of so many `seconds` after 1970 began.
    pub fn of_seconds(seconds: i64) -> Option<Self> {
        Self::new(seconds / DAY_SECONDS)
    }

    /// That of `date`.
    pub fn of(date: Date) -> Option<Self> {
        Self::of_seconds(date.duration_since(FIRST_DAY).as_secs())
    }

    /// That of a time as exports write it: as ISO 8601 or LDAP do, or as the count of Unix, Java or Windows.
    pub fn read(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text).ok()?.trim();
        match text.parse::<i64>() {
            Ok(seconds @ ..100_000_000_000) => Self::of_seconds(seconds),
            Ok(milliseconds @ ..10_000_000_000_000) => Self::of_seconds(milliseconds / 1000),
            Ok(ticks) => Self::new(ticks / 10_000_000 / DAY_SECONDS - WINDOWS_DAYS),
            Err(_) => Self::of([10, 8].into_iter().find_map(|end| text.get(..end)?.parse().ok())?),
        }
    }

    /// How many days it comes after an `earlier` one, if it does.
    pub fn since(self, earlier: Self) -> Option<u16> {
        self.0.get().checked_sub(earlier.0.get())
    }
}

/// As ISO 8601 has it.
impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (FIRST_DAY + jiff::Span::new().days(self.0.get())).fmt(f)
    }
}

/// What a file says of an account's rights and its password's life. What it does not say is false, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Whether it administers its system.
    pub is_privileged: bool,
    /// Whether its shell refuses logins.
    pub lacks_shell: bool,
    /// Whether its password never has to be changed.
    pub never_expires: bool,
    /// Whether it may have a blank password, whatever the policy.
    pub may_be_blank: bool,
    /// When its password was set.
    pub changed: Option<Day>,
    /// The day from which it cannot log in.
    pub ends: Option<Day>,
}

pub(super) fn number(text: &[u8]) -> Option<i64> {
    str::from_utf8(text).ok()?.trim().parse().ok()
}

/// Whether `group`, a name or a DN, is one of administrators.
pub(super) fn is_of_administrators(group: &[u8]) -> bool {
    let first = group.split(|&byte| byte == b',').next().unwrap_or(group);
    let name = first.rsplit(|&byte| byte == b'=').next().unwrap_or(first).trim_ascii();
    ADMINISTRATORS.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

impl Standing {
    /// That of a privileged account, if it `is_privileged`.
    pub fn privileged(is_privileged: bool) -> Self {
        Self { is_privileged, ..Self::default() }
    }

    /// What this and `other` say together.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            is_privileged: self.is_privileged || other.is_privileged,
            lacks_shell: self.lacks_shell || other.lacks_shell,
            never_expires: self.never_expires || other.never_expires,
            may_be_blank: self.may_be_blank || other.may_be_blank,
            changed: self.changed.or(other.changed),
            ends: self.ends.into_iter().chain(other.ends).min(),
        }
    }

    /// Whether it can no longer log in `today`.
    pub fn has_ended(self, today: Day) -> bool {
        self.ends.is_some_and(|ends| ends <= today)
    }

    /// That of a passwd entry.
    pub(super) fn of_user(uid: &[u8], shell: &[u8]) -> Self {
        let lacks_shell = [&b"/nologin"[..], b"/false"].iter().any(|end| shell.ends_with(end));
        Self { lacks_shell, ..Self::privileged(number(uid) == Some(0)) }
    }

    /// That of a shadow entry's days: of the last change, of a password's life and its grace, and of the account's end.
    pub(super) fn of_ages(ages: [&[u8]; 4]) -> Self {
        let [changed, life, grace, end] = ages.map(|age| number(age).filter(|&days| days >= 0));
        let life = life.filter(|&days| days < ENDLESS_DAYS);
        let lapse =
            || Day::new(changed.filter(|&day| day > 0)?.checked_add(life?)?.checked_add(grace?)?);
        Self {
            never_expires: life.is_none(),
            changed: changed.and_then(Day::new),
            // `chage -E 0` ends an account too.
            ends: end.and_then(|day| Day::new(day.max(1))).into_iter().chain(lapse()).min(),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The counts are from `date -u -d '2021-03-04 05:06:07' +%s`.
    #[test]
    fn a_day_is_read_in_each_systems_spelling() {
        for text in [
            "2021-03-04",
            "2021-03-04 05:06:07+00",
            "20210304050607Z",
            "1614834367",
            "1614834367000",
            "132593079670000000",
        ] {
            assert_eq!(Day::read(text.as_bytes()).unwrap().to_string(), "2021-03-04", "{text}");
        }
        for none in ["", "0", "-1", "infinity", "9223372036854775807", "9999-12-31", "0000-00-00"] {
            assert_eq!(Day::read(none.as_bytes()), None, "{none}");
        }
    }
}
