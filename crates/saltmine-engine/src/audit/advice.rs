//! The schemes and costs that should no longer be in use, and the settings that mend them on the
//! system that each account comes from.

use super::Verdict;
use crate::{Accounts, Credential, System};
use saltmine_formats::{Advice, Kdf, Scheme};
use std::collections::BTreeMap;

/// More costs of one scheme than this make one remedy.
const MOST_COSTS: usize = 5;
const PLAIN: Advice = Advice::Outdated("whoever reads the file has the password");

/// A scheme and cost that is too weak, and its mending. A hash changes only with its password.
#[derive(Clone, Debug)]
pub struct Remedy {
    /// The scheme's name.
    pub scheme: &'static str,
    /// The cost, if the scheme has one.
    pub cost: String,
    /// How many accounts have it.
    pub accounts: usize,
    /// What is wrong.
    pub problem: String,
    /// The setting that mends it.
    pub mend: &'static str,
}

/// What gives new passwords a sound hash on `system`, unless that depends on the scheme.
fn setting_on(system: System) -> Option<&'static str> {
    Some(match system {
        // A method on PAM's line overrides login.defs, and Debian 12 ignores its cost for yescrypt.
        System::Unix => {
            "On Linux, put `yescrypt` in place of the method and any `rounds=` on pam_unix.so's \
             password line, which Debian has in /etc/pam.d/common-password."
        }
        System::Bsd => {
            "Use bcrypt: in /etc/login.conf, `passwd_format=blf` on FreeBSD and \
             `localcipher=blowfish,a` on OpenBSD."
        }
        System::Aix => "Set `pwd_algorithm = ssha512` in /etc/security/login.cfg.",
        System::Apache => "Set each password again with `htpasswd -B -C 12`.",
        System::Dovecot => "Set each password again with `doveadm pw -s ARGON2ID`.",
        System::Directory => {
            "On OpenLDAP, load the `argon2` module and set `olcPasswordHash: {ARGON2}`. On 389-ds, \
             set `passwordStorageScheme: PBKDF2-SHA512`."
        }
        System::Router => {
            "On Cisco IOS, set each again with `algorithm-type scrypt secret`. On Junos, \
             `set system login password format sha512`."
        }
        System::Grub => "Set it again with `grub-mkpasswd-pbkdf2 -c 210000`.",
        System::Unknown | System::Windows | System::Samba | System::Application => return None,
        System::PostgreSql | System::MySql | System::Oracle | System::SqlServer => return None,
    })
}

fn mend(advice: Advice, system: System, scheme: Option<&Scheme>) -> &'static str {
    match (advice, setting_on(system)) {
        _ if scheme.is_some_and(|scheme| scheme.extras.best_on.contains(&system)) => {
            "The device has no stronger hash. Use long random passwords, and guard each copy of its configuration."
        }
        (Advice::Imposed(_, mend), _) | (Advice::LowCost(mend), None) => mend,
        (_, Some(setting)) => setting,
        (Advice::Outdated(_), None) if system == System::Windows => {
            "Turn off \"Store passwords using reversible encryption\", and have each password changed."
        }
        (Advice::Outdated(_), None) => "Have the program that sets them hash with Argon2id.",
    }
}

impl Verdict<'_> {
    /// What is wrong with how its password is stored, if anything.
    pub fn advice(&self, accounts: &Accounts) -> Option<Advice> {
        if matches!(self.account.credential, Credential::Plain(_) | Credential::Reversible) {
            return Some(PLAIN);
        }
        let hash = &accounts.hashes[self.target?];
        (hash.scheme.advice)(hash.setting.kdf)
    }
}

/// The remedies for the `verdicts` on `accounts`, outdated schemes first.
pub fn remedies(accounts: &Accounts, verdicts: &[Verdict<'_>]) -> Vec<Remedy> {
    let own = verdicts.iter().filter_map(|verdict| {
        let hash = &accounts.hashes[verdict.target?];
        Some((hash.scheme, hash.setting.kdf, verdict.account.system))
    });
    // Only Windows keeps a weaker hash beside an account's own.
    let weaker =
        accounts.splits.iter().filter(|split| split.of != accounts.hashes[split.whole].scheme);
    let mut by_costs: BTreeMap<(System, &Scheme, Kdf), usize> = BTreeMap::new();
    for (scheme, kdf, system) in
        own.chain(weaker.map(|split| (split.of, split.of.kdf, System::Windows)))
    {
        // Without costs, the work differs only by its salt.
        let kdf = if scheme.extras.costs.is_some() { kdf } else { scheme.kdf };
        *by_costs.entry((system, scheme, kdf)).or_default() += 1;
    }
    let mut by_advice: BTreeMap<_, BTreeMap<String, usize>> = BTreeMap::new();
    let mut count =
        |advice: Advice, system, scheme: Option<&'static Scheme>, cost: String, accounts: usize| {
            let is_low = matches!(advice, Advice::LowCost(_));
            let costs = by_advice
                .entry((
                    is_low,
                    mend(advice, system, scheme),
                    advice,
                    scheme.map_or("plain text", |scheme| scheme.name),
                ))
                .or_default();
            *costs.entry(cost).or_default() += accounts;
        };
    for ((system, scheme, kdf), accounts) in by_costs {
        if let Some(advice) = (scheme.advice)(kdf) {
            count(advice, system, Some(scheme), kdf.describe(), accounts);
        }
    }
    for account in &accounts.list {
        if matches!(account.credential, Credential::Plain(_) | Credential::Reversible) {
            count(PLAIN, account.system, None, String::new(), 1);
        }
    }
    let mut remedies = Vec::new();
    for ((_, mend, advice, scheme), mut costs) in by_advice {
        if costs.len() > MOST_COSTS {
            costs = [(format!("{} different costs", costs.len()), costs.values().sum())].into();
        }
        let problem = match advice {
            Advice::Outdated(why) | Advice::Imposed(why, _) => format!("outdated: {why}"),
            Advice::LowCost(_) => "its cost is too low".into(),
        };
        let remedy =
            |(cost, accounts)| Remedy { scheme, cost, accounts, problem: problem.clone(), mend };
        remedies.extend(costs.into_iter().map(remedy));
    }
    remedies
}
