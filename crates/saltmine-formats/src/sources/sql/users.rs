//! The statements that define a database's own users. Later ones change what earlier ones said.

use super::tokens::{Token, Tokens};
use crate::sources::entry::Entry;
use crate::sources::field::{self, Field, Holds};
use crate::sources::{Day, Details, MOST_ACCOUNTS, Sink, Standing, System, mysql, spellings};
use foldhash::HashMap;
use std::io;
use std::ops::ControlFlow;

/// What may begin the next statement, where a shell prints none of the semicolons.
const NEXT: [&str; 7] = ["CREATE", "ALTER", "GRANT", "INSERT", "DROP", "COPY", "GO"];
/// The ways of logging in that one user may have.
const MOST_FIELDS: usize = 8;

struct User {
    identity: Identity,
    line: usize,
    is_locked: bool,
    standing: Standing,
    system: System,
    fields: Vec<Field<'static>>,
}

#[derive(Default)]
pub struct Users {
    list: Vec<User>,
    /// By name and host.
    places: HashMap<Identity, usize>,
}

fn is_over(tokens: &Tokens) -> bool {
    matches!(tokens.token, Token::End | Token::Sign(b';' | b'|'))
        || tokens.starts_line && NEXT.iter().any(|word| tokens.is(word))
}

/// Takes a string, if one comes.
fn string(tokens: &mut Tokens) -> io::Result<Option<Vec<u8>>> {
    if tokens.token == Token::Text { tokens.take_text() } else { Ok(None) }
}

/// A user's name and any host.
type Identity = (Vec<u8>, Option<Vec<u8>>);

fn identity(tokens: &mut Tokens) -> io::Result<Option<Identity>> {
    let Some(name) = tokens.take_text()? else { return Ok(None) };
    let host =
        if tokens.takes_sign(b'@')? { Some(tokens.take_text()?.unwrap_or_default()) } else { None };
    Ok(Some((name, host)))
}

fn plain(password: &[u8]) -> Field<'static> {
    if password.is_empty() { Field::Empty } else { Field::plain(password) }
}

/// What follows `IDENTIFIED`, or an `OR` after that.
fn identified(tokens: &mut Tokens, name: &[u8]) -> io::Result<Field<'static>> {
    let has_plugin = tokens.takes_any(&["WITH", "VIA"])?
        || !["BY", "EXTERNALLY", "GLOBALLY"].iter().any(|word| tokens.is(word));
    let plugin = if has_plugin { tokens.take_text()?.unwrap_or_default() } else { Vec::new() };
    let stored =
        |text: Option<Vec<u8>>| mysql::field(&plugin, &text.unwrap_or_default()).into_owned();
    Ok(if tokens.takes_any(&["AS", "USING"])? {
        match tokens.takes("PASSWORD")? && tokens.takes_sign(b'(')? {
            true => plain(&string(tokens)?.unwrap_or_default()),
            false => stored(tokens.take_text()?),
        }
    } else if !tokens.takes("BY")? {
        if has_plugin {
            stored(None)
        } else {
            Field::Untestable("another service checks its password".into())
        }
    } else if tokens.takes("VALUES")? {
        let text = String::from_utf8_lossy(&string(tokens)?.unwrap_or_default()).into_owned();
        Field::any_of(spellings::oracles(&text, name), text)
    } else if tokens.takes("PASSWORD")? {
        // Without a string, that word is Oracle's password, or MySQL hides the hash.
        string(tokens)?.map_or(Field::Untestable("the export hides its password".into()), |text| {
            stored(Some(text))
        })
    } else if tokens.is("RANDOM") {
        Field::Untestable("the server chooses its password".into())
    } else {
        plain(&tokens.take_text()?.unwrap_or_default())
    })
}

impl Users {
    /// From `USER`, `ROLE` or `LOGIN` on.
    pub fn define(&mut self, tokens: &mut Tokens, is_new: bool) -> io::Result<()> {
        let (line, is_role) = (tokens.line, tokens.is("ROLE"));
        tokens.advance()?;
        // `SHOW CREATE USER` has a heading, and PostgreSQL maps users to other servers.
        if tokens.is("for") || tokens.is("MAPPING") {
            return Ok(());
        }
        while tokens.takes_any(&["IF", "NOT", "EXISTS"])? {}
        // Nobody logs in as one of MySQL's roles.
        while let Some(identity) =
            identity(tokens)?.filter(|_| !(is_role && tokens.dialect.is_mysql))
        {
            let is_mysql = identity.1.is_some() || tokens.dialect.is_mysql;
            let blank = is_new.then_some(if is_mysql { Field::Empty } else { Field::Absent });
            self.change(tokens, identity, line, blank)?;
            if !(is_mysql && tokens.takes_sign(b',')?) {
                break;
            }
        }
        Ok(())
    }

    /// What follows `GRANT`. Older servers give a password there.
    pub fn grant(&mut self, tokens: &mut Tokens) -> io::Result<()> {
        let (line, mut is_all, mut stars, mut is_highest) = (tokens.line, false, 0, false);
        while !is_over(tokens) && !tokens.takes("TO")? {
            is_all |= tokens.is("ALL");
            stars += usize::from(tokens.token == Token::Sign(b'*'));
            is_highest |= ["SUPER", "DBA", "SYSDBA"].iter().any(|right| tokens.is(right));
            tokens.advance()?;
        }
        let identity = if is_over(tokens) { None } else { identity(tokens)? };
        let Some(identity) = identity else { return Ok(()) };
        if tokens.is("IDENTIFIED") {
            self.change(tokens, identity.clone(), line, None)?;
        }
        if let Some(&place) = self.places.get(&identity) {
            self.list[place].standing.is_privileged |= is_highest || is_all && stars == 2;
        }
        Ok(())
    }

    /// Reads a user's clauses. A new one that gets no password has the `blank` field.
    fn change(
        &mut self,
        tokens: &mut Tokens,
        identity: Identity,
        line: usize,
        blank: Option<Field<'static>>,
    ) -> io::Result<()> {
        let (name, mut fields, mut is_locked, mut is_own) = (&identity.0, Vec::new(), None, true);
        let (mut standing, mut system) = (
            Standing::default(),
            (identity.1.is_some() || tokens.dialect.is_mysql).then_some(System::MySql),
        );
        while !(is_over(tokens) || identity.1.is_some() && tokens.token == Token::Sign(b','))
            && fields.len() < MOST_FIELDS
        {
            if tokens.takes("IDENTIFIED")? || !fields.is_empty() && tokens.takes("OR")? {
                fields.push(identified(tokens, name)?);
            } else if tokens.takes("PASSWORD")? {
                let own =
                    if tokens.takes_sign(b'=')? { System::SqlServer } else { System::PostgreSql };
                system = system.or(Some(own).filter(|_| tokens.token == Token::Text));
                standing.never_expires |= tokens.takes("EXPIRE")? && tokens.is("NEVER");
                let field = |text: Vec<u8>| {
                    field::read(Some(name), &text, Holds::Password).field.into_owned()
                };
                fields.extend(if tokens.takes("NULL")? {
                    Some(Field::Absent)
                } else {
                    string(tokens)?.map(field)
                });
            } else if tokens.takes("UNTIL")? {
                standing.ends = string(tokens)?.and_then(|time| Day::read(&time));
            } else {
                standing.is_privileged |= tokens.is("SUPERUSER");
                let says = |words: [&str; 3]| words.iter().any(|word| tokens.is(word));
                is_locked = says(["LOCK", "NOLOGIN", "DISABLE"])
                    .then_some(true)
                    .or(says(["UNLOCK", "LOGIN", "ENABLE"]).then_some(false))
                    .or(is_locked);
                // A user of one of SQL Server's databases logs in as someone else.
                is_own &= !(tokens.is("FOR") || tokens.is("FROM") || tokens.is("WITHOUT"));
                tokens.advance()?;
            }
        }
        let (next, is_known) = (self.list.len(), self.places.contains_key(&identity));
        if !is_known && fields.is_empty() && (blank.is_none() || !is_own) || next > MOST_ACCOUNTS {
            return Ok(());
        }
        let place = *self.places.entry(identity.clone()).or_insert(next);
        self.list.extend((place == next).then(|| User {
            identity,
            line,
            is_locked: false,
            standing,
            system: System::Application,
            fields: Vec::from_iter(blank),
        }));
        let user = &mut self.list[place];
        (user.standing, user.system) = (standing.and(user.standing), system.unwrap_or(user.system));
        user.is_locked = is_locked.unwrap_or(user.is_locked);
        if !fields.is_empty() {
            user.fields = fields;
        }
        Ok(())
    }

    pub fn give(self, sink: Sink<'_>) -> ControlFlow<()> {
        self.list.into_iter().try_for_each(
            |User { identity: (name, host), line, is_locked, standing, system, fields }| {
                let address = host.or((system == System::MySql).then(|| b"%".into()));
                let details = address
                    .map(|host| Details { address: Some(host.into()), ..Details::default() });
                let mut entries =
                    mysql::account(Some(&name[..]).filter(|name| !name.is_empty()), fields)
                        .into_iter();
                entries.try_for_each(|entry: Entry<'_>| {
                    sink(
                        line,
                        Entry { details: details.clone(), standing, system, ..entry }
                            .locked_if(is_locked),
                    )
                })
            },
        )
    }
}
