//! The accounts in a row of a table, whatever file holds that. The headings say which column is which.

use super::LONGEST_LINE;
use super::entry::Entry;
use super::field::{self, Beside, Field, Holds, Likeness};
use super::headings::*;
use super::standing::is_of_administrators;
use super::windows::Flags;
use super::{Day, Details, Kind, ReadOptions, Standing, System, products};
use csv::ByteRecord;
use saltmine_core::Fingerprint;

pub fn plain(heading: &[u8]) -> String {
    String::from_utf8_lossy(heading).to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether these fields are headings such as `user:hash`, and not an account.
pub fn is_heading(fields: &[&[u8]]) -> bool {
    let is_in = |list: &[&str], field: &[u8]| list.contains(&&*plain(field));
    match fields {
        [hash] => is_in(HASHES, hash),
        [name, hash, ..] => {
            (is_in(LOGINS, name) || is_in(OTHER_NAMES, name)) && is_in(HASHES, hash)
        }
        [] => false,
    }
}

pub fn is_null(cell: &[u8]) -> bool {
    matches!(cell, b"" | b"NULL" | b"null" | br"\N")
}

/// Whose a row is.
#[derive(Clone, Default)]
pub struct Owner<'a> {
    pub name: Option<&'a [u8]>,
    pub locked: bool,
    pub kind: Kind,
    pub standing: Standing,
    /// Unknown for an application's own table.
    pub system: System,
    pub details: Option<Details>,
}

impl<'a> Owner<'a> {
    /// `entry` as this owner's.
    pub fn claim(&self, entry: Entry<'a>) -> Entry<'a> {
        let kind = if entry.kind == Kind::User { self.kind } else { entry.kind };
        let (name, details) = (self.name, self.details.clone());
        let system =
            [self.system, entry.system].into_iter().find(|system| *system != System::Unknown);
        Entry { name, kind, details, ..entry }
            .locked_if(self.locked)
            .with(self.standing)
            .on(system.unwrap_or(System::Application))
    }
}

/// The heading that was asked for, and that a table lacks.
#[derive(Debug, thiserror::Error)]
#[error("there is no column {0}")]
pub struct NoColumn(String);

#[derive(Default)]
pub struct Columns {
    pub headings: Vec<String>,
    /// The column that should hold the password.
    pub main: Option<usize>,
    /// The others that may hold one, each with how much its text must look like a hash to count.
    others: Vec<(usize, Likeness)>,
    pub name: Option<usize>,
    salts: Vec<usize>,
    /// The columns of `FULL_NAMES`, `NAME_PARTS` and `OTHER_FACTS`.
    facts: [Vec<usize>; 3],
    /// The columns of `LOCKED`, `ACTIVE`, `LOCK_TIMES`, `STATES`, and Windows' flags.
    marks: [Vec<usize>; 5],
    /// The columns of `PRIVILEGED`, `ROLES`, `CHANGES`, `ENDS`, `NEVER_EXPIRES` and `MAY_BE_BLANK`.
    standing: [Vec<usize>; 6],
    /// The system whose own table it is, and for MySQL the column of hosts.
    system: (System, Option<usize>),
}

impl Columns {
    /// The columns under `headings`, which are [`plain`]. Some `rows` settle a doubt.
    pub fn new(
        headings: Vec<String>,
        rows: impl Fn() -> Vec<ByteRecord>,
        options: &ReadOptions,
    ) -> Self {
        let table = Self { headings, ..Self::default() };
        let given = |heading: &String| table.named(&[&plain(heading.as_bytes())]);
        let usual = || [table.named(HASHES), table.named(PLAIN)].concat();
        // MariaDB keeps all of an account under `Priv`.
        let usual = || {
            [
                usual(),
                table
                    .named(&["priv"])
                    .into_iter()
                    .filter(|_| table.has(&["user", "host"]))
                    .collect(),
            ]
            .concat()
        };
        let hashes = options.hash_column.as_ref().map_or_else(usual, given);
        let rows = if hashes.len() > 1 { rows() } else { Vec::new() };
        let has_hashes = |column: &&usize| {
            rows.iter()
                .filter_map(|row| row.get(**column))
                .any(|cell| field::likeness(cell) > Likeness::None)
        };
        let main = hashes.iter().find(has_hashes).or(hashes.first()).copied();
        let others = (0..table.headings.len())
            .filter(|&column| options.hash_column.is_none() && Some(column) != main)
            .filter_map(|column| Some((column, least_likeness(&table.headings[column])?)))
            .collect();
        let names = || match table.named(&["uid", "name", "pass"])[..] {
            // Drupal numbers its users under `uid`.
            [_, name, _] => vec![name],
            _ => [table.named(LOGINS), table.named(OTHER_NAMES)].concat(),
        };
        let salts =
            || Vec::from_iter((0..table.headings.len()).filter(|&i| is_salt(&table.headings[i])));
        Self {
            main,
            others,
            name: options.name_column.as_ref().map_or_else(names, given).first().copied(),
            salts: options.salt_column.as_ref().map_or_else(salts, given),
            facts: [FULL_NAMES, NAME_PARTS, OTHER_FACTS].map(|list| table.named(list)),
            marks: [LOCKED, ACTIVE, LOCK_TIMES, STATES, &["useraccountcontrol"]]
                .map(|list| table.named(list)),
            standing: [PRIVILEGED, ROLES, CHANGES, ENDS, NEVER_EXPIRES, MAY_BE_BLANK]
                .map(|list| table.named(list)),
            system: table.system(),
            ..table
        }
    }

    fn system(&self) -> (System, Option<usize>) {
        let systems: [(&[&str], System); 6] = [
            (&["rolname"], System::PostgreSql),
            (&["usename"], System::PostgreSql),
            (&["user", "host"], System::MySql),
            (&["authenticationstring"], System::MySql),
            (&["spare4"], System::Oracle),
            (&["samaccountname"], System::Windows),
        ];
        let system =
            systems.into_iter().find(|(headings, _)| self.has(headings)).unwrap_or_default().1;
        (system, self.named(&["host"]).first().copied().filter(|_| system == System::MySql))
    }

    /// Fails if it has passwords and lacks the column of names or of salts that was asked for.
    pub fn check(&self, options: &ReadOptions) -> Result<(), NoColumn> {
        let asked = [
            (&options.name_column, self.name.is_some()),
            (&options.salt_column, !self.salts.is_empty()),
        ];
        let lacking =
            asked.into_iter().find_map(|(heading, is_there)| heading.clone().filter(|_| !is_there));
        lacking.filter(|_| self.main.is_some()).map_or(Ok(()), |heading| Err(NoColumn(heading)))
    }

    /// Takes the passwords from another column.
    pub fn take_as_main(&mut self, main: Option<usize>) {
        self.others.retain(|(column, _)| Some(*column) != main);
        self.main = main;
    }

    /// Whether it has all of `headings`.
    pub fn has(&self, headings: &[&str]) -> bool {
        headings.iter().all(|heading| self.headings.iter().any(|own| own == heading))
    }

    /// The salt in `row`.
    pub fn salt<'a>(&self, row: &'a ByteRecord) -> Option<&'a [u8]> {
        self.salts.iter().filter_map(|&salt| row.get(salt)).find(|salt| !is_null(salt))
    }

    /// Whether its names can be nothing but accounts'.
    pub fn names_logins(&self) -> bool {
        self.name.is_some_and(|name| LOGINS.contains(&&*self.headings[name]))
    }

    fn named(&self, headings: &[&str]) -> Vec<usize> {
        let with = |heading: &'_ &str| {
            Vec::from_iter((0..self.headings.len()).filter(|&i| self.headings[i] == *heading))
        };
        headings.iter().flat_map(with).collect()
    }

    /// The cell under the first of `headings` that it has.
    pub fn cell<'a>(&self, row: &'a ByteRecord, headings: &[&str]) -> Option<&'a [u8]> {
        row.get(*self.named(headings).first()?)
    }

    pub fn owner<'a>(&self, row: &'a ByteRecord) -> Owner<'a> {
        let cells = |columns: &[usize]| -> Vec<&[u8]> {
            columns
                .iter()
                .filter_map(|&column| row.get(column))
                .filter(|cell| !is_null(cell))
                .collect()
        };
        let says = |columns: &[usize], words: &[&str]| {
            cells(columns).into_iter().any(|cell| words.contains(&&*plain(cell)))
        };
        let ([full_names, parts, others], [locked, active, times, states, flags]) =
            (&self.facts, &self.marks);
        let (flags, yes) = (
            cells(flags).first().copied().map(Flags::of_bits).unwrap_or_default(),
            ["1", "t", "true", "y", "yes"],
        );
        let locked = flags.is_disabled
            || says(locked, &yes)
            || says(active, &["0", "f", "false", "n", "no"])
            || !cells(times).is_empty()
            || says(states, LOCKED_STATES);
        let full_name = match &parts[..] {
            [] => cells(full_names).first().map(|name| name.to_vec()).unwrap_or_default(),
            _ => cells(parts).join(&b' '),
        };
        let about = [full_name, cells(others).join(&b',')].join(&b',');
        let (system, address) =
            (self.system.0, self.system.1.and_then(|host| row.get(host)).map(Into::into));
        let details = (about.len() > 1 || address.is_some()).then(|| Details {
            about: about.into(),
            address,
            ..Details::default()
        });
        let [privileged, roles, changes, ends, never_expires, may_be_blank] = &self.standing;
        let is_highest =
            |role: &[u8]| is_of_administrators(role) || HIGHEST_ROLES.contains(&&*plain(role));
        let has_highest = |roles: &[u8]| roles.split(|byte| b",;|".contains(byte)).any(is_highest);
        let [changed, ends] =
            [changes, ends].map(|columns| cells(columns).into_iter().find_map(Day::read));
        let standing = flags.standing.and(Standing {
            never_expires: says(never_expires, &yes),
            may_be_blank: says(may_be_blank, &yes),
            changed,
            ends,
            ..Standing::privileged(
                says(privileged, &yes) || cells(roles).into_iter().any(has_highest),
            )
        });
        let name = self.name.and_then(|column| row.get(column)).filter(|name| !name.is_empty());
        Owner { name, locked, kind: flags.kind, standing, system, details }
    }

    /// One entry for each password in `row`, or one that says why it has none.
    pub fn entries<'a>(&self, row: &'a ByteRecord) -> Vec<Entry<'a>> {
        let owner = self.owner(row);
        let is_ragged = row.iter().skip(self.headings.len()).any(|cell| !cell.is_empty());
        if row.as_slice().len() > LONGEST_LINE {
            return vec![Entry::too_long(None)];
        } else if is_ragged || self.main.is_some_and(|main| main >= row.len()) {
            // Its cells may have slipped, and the name be a hash.
            let cause = format!(
                "the row has {} cells, and the headings {}",
                row.len(),
                self.headings.len()
            );
            return vec![Entry::untestable(owner.name.filter(|_| self.name < self.main), cause)];
        }
        self.passwords(row, owner.name).into_iter().map(|entry| owner.claim(entry)).collect()
    }

    /// The same for a row that is known to be whole, without its owner's marks.
    pub fn passwords<'a>(&self, row: &'a ByteRecord, name: Option<&'a [u8]>) -> Vec<Entry<'a>> {
        if let Some(entries) = products::entries(self, row, name) {
            return entries;
        }
        let (mut entries, mut texts) = (Vec::new(), foldhash::HashSet::default());
        let main = self.main.map(|main| (main, Likeness::None));
        for (column, least) in main.into_iter().chain(self.others.iter().copied()) {
            let Some(text) = row.get(column).filter(|text| !is_null(text)) else { continue };
            let counts = match least {
                Likeness::None => true,
                Likeness::Unmarked => text.len() >= 13 && field::likeness(text) >= least,
                Likeness::Marked => {
                    text.iter().any(|byte| b"${*".contains(byte)) && field::is_marked(text)
                }
            };
            if counts && (self.others.is_empty() || texts.insert(text)) {
                entries.push(self.password(row, column, name));
            }
        }
        if entries.is_empty() && self.main.is_some() {
            entries.push(Entry::new(name, Field::Absent));
        }
        entries
    }

    fn password<'a>(
        &self,
        row: &'a ByteRecord,
        column: usize,
        name: Option<&'a [u8]>,
    ) -> Entry<'a> {
        let (heading, text) = (&*self.headings[column], &row[column]);
        let salt = self.salt(row);
        let holds = if PLAIN.contains(&heading) { Holds::Password } else { Holds::Anything };
        // A nameless row is an account all the same.
        let mut entry = field::read_beside(
            name.or(Some(b"")),
            text,
            holds,
            Beside { salt, is_named: salt.is_some(), ..Beside::default() },
        );
        if let Some(field) = products::field(self, row, heading, text, &entry.field) {
            entry.field = field;
            entry
                .unmarked
                .take_if(|_| entry.field.likeness() == Likeness::Marked && salt.is_none());
        }
        let kind = if is_history(heading) { Kind::History } else { Kind::User };
        Entry {
            name,
            kind,
            system: System::of_text(text),
            column: Fingerprint::of(heading).0,
            ..entry
        }
    }
}

/// How much a cell under `heading` must look like a hash to count as a password, if it ever does.
fn least_likeness(heading: &str) -> Option<Likeness> {
    let is_usual =
        HASHES.contains(&heading) && !VAGUE.contains(&heading) || PLAIN.contains(&heading);
    match heading {
        _ if is_salt(heading) || is_token(heading) => None,
        _ if is_usual => Some(Likeness::None),
        _ if is_about_passwords(heading) => Some(Likeness::Unmarked),
        _ => Some(Likeness::Marked),
    }
}
