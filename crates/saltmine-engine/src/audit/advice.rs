//! The schemes and costs that should no longer be in use.

use crate::{Account, Accounts};
use saltmine_schemes::{Advice, Hash, named};
use std::collections::BTreeMap;

const FOR_APACHE: &str = "Set each password again with `htpasswd -B -C 12`.";
const FOR_OTHERS: &str = "Use yescrypt: `ENCRYPT_METHOD YESCRYPT` in /etc/login.defs, and `yescrypt` on \
                          pam_unix's password line. In an application or a directory, use Argon2id.";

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

/// The remedies for `accounts`, outdated schemes first.
pub fn remedies(accounts: &Accounts) -> Vec<Remedy> {
    let lm = named("lm").map(|scheme| Hash::new(scheme, b"", scheme.new_setting(0, [0; 16])));
    let beside_nt = accounts
        .splits
        .iter()
        .filter(|split| accounts.hashes[split.whole].scheme.about().name == "nt");
    let own =
        accounts.list.iter().filter_map(Account::target).map(|target| &accounts.hashes[target]);
    let mut by_setting: BTreeMap<_, (&Hash, usize)> = BTreeMap::new();
    for hash in own.chain(beside_nt.flat_map(|_| &lm)) {
        // Without costs, the parameters are a salt's business.
        let costs = hash.scheme.about().costs.as_ref().map(|_| hash.setting.parameters);
        by_setting.entry((hash.scheme.about().name, costs)).or_insert((hash, 0)).1 += 1;
    }
    let mut by_advice: BTreeMap<_, usize> = BTreeMap::new();
    for (Hash { scheme, setting, .. }, count) in by_setting.into_values() {
        if let Some(advice) = scheme.advice(setting) {
            *by_advice
                .entry((advice, scheme.about().name, scheme.describe_cost(setting)))
                .or_default() += count;
        }
    }
    let remedy = |((advice, scheme, cost), accounts)| {
        let (problem, mend) = match advice {
            Advice::Outdated(why) => {
                (format!("outdated: {why}"), if scheme == "apr1" { FOR_APACHE } else { FOR_OTHERS })
            }
            Advice::Imposed(why, mend) => (format!("outdated: {why}"), mend),
            Advice::LowCost(mend) => ("its cost is too low".into(), mend),
        };
        Remedy { scheme, cost, accounts, problem, mend }
    };
    by_advice.into_iter().map(remedy).collect()
}
