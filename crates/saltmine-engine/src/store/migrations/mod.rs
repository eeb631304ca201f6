//! The steps from each format of the store to the next. Released steps never change.

use super::HashId;
use super::audits::{self, PastVerdict};
use super::seal::Envelope;
use crate::audit::Status;
use rusqlite::{Connection, Row, TransactionBehavior};

type Step = fn(&Connection) -> rusqlite::Result<()>;

/// Step `i` takes a store from format `i` to `i + 1`.
const STEPS: [Step; 2] = [|store| store.execute_batch(include_str!("1.sql")), hide_names];

pub const FORMAT: usize = STEPS.len();

/// Brings an older store up to date, and returns the format that it had.
pub fn migrate(connection: &mut Connection) -> rusqlite::Result<usize> {
    let format = |connection: &Connection| {
        connection
            .pragma_query_value(None, "user_version", |row| row.get(0))
            .map(|n: u32| n as usize)
    };
    let found = format(connection)?;
    if found < FORMAT {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have been quicker.
        for (step, done) in STEPS.iter().zip(1u32..).skip(format(&transaction)?) {
            step(&transaction)?;
            transaction.pragma_update(None, "user_version", done)?;
        }
        transaction.commit()?;
    }
    Ok(found)
}

/// Without their files the names cannot be locked yet. The next audit of each does that.
fn hide_names(store: &Connection) -> rusqlite::Result<()> {
    store.execute_batch(include_str!("2.sql"))?;
    let numbers: Vec<i64> = store
        .prepare("SELECT audit FROM audits")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    let mut select =
        store.prepare("SELECT name, id, status FROM verdicts WHERE audit = ?1 ORDER BY number")?;
    for audit in numbers {
        let read = |row: &Row<'_>| {
            let status = Status::named(row.get_ref(2)?.as_str()?).unwrap_or(Status::Untested);
            Ok((row.get(0)?, row.get::<_, Option<_>>(1)?.map(HashId), status))
        };
        let rows: Vec<(Option<Vec<u8>>, _, _)> =
            select.query_map([audit], read)?.collect::<Result<_, _>>()?;
        let verdicts = rows.iter().map(|(name, id, status)| PastVerdict {
            name: name.as_deref(),
            id: *id,
            status: *status,
        });
        audits::add_verdicts(store, audit, verdicts, Envelope::unlocked)?;
    }
    drop(select);
    store.execute_batch("DROP TABLE verdicts")
}
