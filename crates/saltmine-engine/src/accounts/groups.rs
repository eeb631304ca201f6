//! Gives the members of groups of administrators their rights.

use super::Accounts;
use crate::System;
use foldhash::{HashMap, HashSet};

impl Accounts {
    /// Where several machines' groups are given, each counts for the accounts in its own folder.
    pub(super) fn join_groups(&mut self) {
        let folders = self.groups.iter().map(|(folder, groups)| {
            let names: HashSet<&[u8]> =
                groups.iter().flat_map(|group| &group.members).map(|name| &**name).collect();
            (&**folder, (names, HashSet::from_iter(groups.iter().map(|group| group.id))))
        });
        let folders = HashMap::from_iter(folders);
        let only = folders.values().next().filter(|_| folders.len() == 1);
        let is_of_unix = |system: System| {
            matches!(system, System::Unknown | System::Unix | System::Bsd | System::Aix)
        };
        for account in
            self.list.iter_mut().filter(|account| !folders.is_empty() && is_of_unix(account.system))
        {
            let Some((names, ids)) = only.or_else(|| folders.get(account.file.parent()?)) else {
                continue;
            };
            let own_group = account.details().and_then(|details| details.group);
            account.standing.is_privileged |=
                account.name.as_deref().is_some_and(|name| names.contains(name))
                    || own_group.is_some_and(|id| ids.contains(&id));
        }
    }
}
