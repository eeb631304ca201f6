//! From format 1 to 2: names are hidden, and rows for each hash become pages.

use crate::audit::Status;
use crate::store::audits::{self, PastVerdict};
use crate::store::pages::{PAGE, Table};
use crate::store::progress::{Column, Stop};
use crate::store::runs::time_of;
use crate::store::seal::Envelope;
use crate::store::{HashId, files};
use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Row};
use saltmine_candidates::Fingerprint;

pub fn migrate(store: &Connection) -> rusqlite::Result<()> {
    store.execute_batch(include_str!("2.sql"))?;
    hide_names(store)?;
    page_origins(store)?;
    page_progress(store)?;
    store.execute_batch("DROP TABLE verdicts; DROP TABLE former_origins; DROP TABLE progress")
}

fn rows<T>(
    store: &Connection,
    select: &str,
    values: impl Params,
    read: impl Fn(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    store.prepare(select)?.query_map(values, read)?.collect()
}

fn pairs<A: FromSql, B: FromSql>(
    store: &Connection,
    select: &str,
) -> rusqlite::Result<Vec<(A, B)>> {
    rows(store, select, [], |row| row.try_into())
}

/// Without their files the names cannot be locked yet. The next audit of each does that.
fn hide_names(store: &Connection) -> rusqlite::Result<()> {
    for (audit, time) in pairs(store, "SELECT audit, time FROM audits")? {
        let read = |row: &Row<'_>| {
            let status = Status::named(row.get_ref(2)?.as_str()?).unwrap_or(Status::Untested);
            Ok((row.get::<_, Option<Vec<u8>>>(0)?, row.get::<_, Option<_>>(1)?.map(HashId), status))
        };
        let rows = rows(
            store,
            "SELECT name, id, status FROM verdicts WHERE audit = ?1 ORDER BY number",
            [audit],
            read,
        )?;
        let verdicts = rows.iter().map(|(name, id, status)| PastVerdict {
            name: name.as_deref(),
            id: *id,
            status: *status,
        });
        audits::add_verdicts(store, (audit, time_of(time)), verdicts, &[], Envelope::unlocked)?;
    }
    Ok(())
}

fn page_origins(store: &Connection) -> rusqlite::Result<()> {
    let origins: Vec<(i64, [u8; 16])> =
        pairs(store, "SELECT file, id FROM former_origins ORDER BY file")?;
    let add = |own: &[(i64, [u8; 16])]| {
        files::extend_origins(store, own[0].0, own.iter().map(|(_, id)| HashId(*id)).collect())
    };
    origins.chunk_by(|a, b| a.0 == b.0).try_for_each(add)
}

fn page_progress(store: &Connection) -> rusqlite::Result<()> {
    let read = |row: &Row<'_>| {
        let number = |column| row.get(column).map(i64::cast_unsigned);
        let stop = Stop { position: number(3)?, proof: Fingerprint(number(4)?), revision: 0 };
        Ok(((row.get::<_, String>(0)?, Fingerprint(number(1)?)), HashId(row.get(2)?), stop))
    };
    let marks = rows(
        store,
        "SELECT source, variant, id, position, proof FROM progress ORDER BY 1, 2, 3",
        [],
        read,
    )?;
    for page in marks.chunk_by(|a, b| a.0 == b.0).flat_map(|own| own.chunks(PAGE)) {
        let (ids, stops): (Vec<HashId>, _) = page.iter().map(|&(_, id, stop)| (id, stop)).unzip();
        let (source, variant) = page[0].0.clone();
        Column { source, variant, stops }
            .packed()
            .write(store, Table::Cohorts.add(store, b"", &ids)?)?;
    }
    Ok(())
}
