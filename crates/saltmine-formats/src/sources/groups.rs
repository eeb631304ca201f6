//! `/etc/group`, which says who may become root.

use super::entry::{Entry, Sink};
use super::field::{self, Field, Holds};
use super::source::{Bid, Input, Source};
use super::standing::{is_of_administrators, number};
use std::io;
use std::ops::ControlFlow::Continue;

pub static SOURCE: Source = Source {
    name: "a list of groups",
    bid: |input| Bid::Labels.only_if(is_of_groups(input)),
    read,
};

/// A group of administrators.
#[derive(Clone, Debug)]
pub struct Administrators {
    /// Its number, which passwd entries give as their own group's.
    pub id: i64,
    /// The names of its other members.
    pub members: Vec<Box<[u8]>>,
}

/// A group's name, password and members, and its number.
fn group(line: &[u8]) -> Option<([&[u8]; 3], i64)> {
    let [name, password, id, members] = Vec::from_iter(line.split(|&byte| byte == b':'))[..] else {
        return None;
    };
    // Two numbers are what is left of a passwd or shadow line that was cut.
    number(members).is_none().then_some(([name, password, members], number(id)?))
}

fn is_filler(line: &[u8]) -> bool {
    // NIS's entries stand for groups that are kept elsewhere.
    matches!(line, [] | [b'#' | b'+' | b'-', ..])
}

fn has_no_password(field: &[u8]) -> bool {
    matches!(field, b"x" | b"*" | b"!" | b"")
}

fn is_of_groups(input: &Input<'_>) -> bool {
    let lines = input.head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let groups =
        lines.filter(|line| !is_filler(line)).take(20).map(group).collect::<Option<Vec<_>>>();
    let is_usual =
        |password: &[u8]| password == b"x" || input.is_called("group") && has_no_password(password);
    groups.is_some_and(|all| {
        2 * all.iter().filter(|([_, password, _], _)| is_usual(password)).count() > all.len()
    })
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let mut number = 0;
    input.lines()?.visit(|line| {
        number += 1;
        let Some(line) = line.map(<[u8]>::trim_ascii) else {
            return sink(number, Entry::too_long(None));
        };
        let ([name, password, members], id) = match group(line) {
            _ if is_filler(line) => return Continue(()),
            None => {
                return sink(
                    number,
                    Entry::untestable(None, "it is no group, as the lines before it are"),
                );
            }
            Some(group) => group,
        };
        if !has_no_password(password) {
            sink(number, field::read(Some(name), password, Holds::Crypt))?;
        }
        let members = members.split(|&byte| byte == b',').map(|member| member.trim_ascii().into());
        let administrators = (id == 0 || is_of_administrators(name))
            .then(|| Administrators { id, members: members.collect() });
        sink(number, Entry::new(Some(name), Field::Group(administrators)))
    })?;
    Ok(())
}
