//! The steps from each format of the store to the next. Released steps never change.

mod second;

use rusqlite::{Connection, TransactionBehavior};

type Step = fn(&Connection) -> rusqlite::Result<()>;

/// Step `i` takes a store from format `i` to `i + 1`.
const STEPS: [Step; 2] = [|store| store.execute_batch(include_str!("1.sql")), second::migrate];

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
