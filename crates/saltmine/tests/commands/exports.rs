//! Real exports of servers and applications, each beside its accounts' right verdicts.

use crate::scratch::Scratch;
use saltmine_engine::Accounts;
use serde_json::Value;
use std::io::Cursor;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/exports");
/// Its Argon2 takes minutes, so it gets a budget, which may leave any account untested.
const COSTLY: &str = "refused/dovecot-every-scheme.passwd";
/// Nothing but its name says that it holds plain text.
const UNSURE: &str = "misread/plain.htpasswd";

fn audit(file: &str, guesses: u32) -> (i32, Vec<Value>) {
    let (scratch, path) = (Scratch::new(), format!("{FOLDER}/{file}"));
    let mut command = scratch.command("audit --json --device cpu");
    command.arg(format!("--guesses={guesses}"));
    command.args((file == COSTLY).then_some("--time=6s"));
    let words = std::fs::read_to_string(format!("{path}.words")).unwrap_or_default();
    command.args(words.lines().map(|word| format!("--words={word}")));
    let output = command.arg(path).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), report["accounts"].as_array().cloned().unwrap_or_default())
}

#[test]
fn every_account_of_every_export_gets_its_verdict_and_marks() {
    let table = include_str!("../data/exports/EXPECT.tsv").split('\n').skip(1);
    let rows = Vec::from_iter(
        table.filter(|row| !row.is_empty()).map(|row| Vec::from_iter(row.split('\t'))),
    );
    let files = Vec::from_iter(rows.chunk_by(|a, b| a[0] == b[0]));
    assert_eq!(files.len(), 107);
    for rows in files {
        let (file, (mut code, mut accounts)) = (rows[0][0], audit(rows[0][0], 48));
        // Most costly hashes have early passwords, which spares minutes.
        let is_open = |row: &&Vec<&str>| row[4] == "weak";
        let weak = accounts.iter().filter(|account| account["status"] == "weak").count();
        let is_unsure = accounts.iter().any(|account| account["status"] == "untested");
        if file != COSTLY && (weak != rows.iter().filter(is_open).count() || is_unsure) {
            (code, accounts) = audit(file, if file.starts_with("misread/") { 2000 } else { 200 });
        }
        let is_right = |status: &Value, right: &str| {
            status == right || status == "untested" && [UNSURE, COSTLY].contains(&file)
        };
        assert_ne!(code, 2, "{file}");
        let mut is_met = vec![false; accounts.len()];
        for row in rows {
            let [_, name, _, _, right, _, note] = row[..] else { panic!("{row:?}") };
            let is_it = |account: &Value| {
                account["name"] == name || name == format!("line {}", account["line"])
            };
            let own = Vec::from_iter((0..accounts.len()).filter(|&place| is_it(&accounts[place])));
            assert!(!own.is_empty() || right == "none", "{file} lost {name}");
            for place in own {
                let account = &accounts[place];
                is_met[place] = true;
                assert!(is_right(&account["status"], right), "{file}: {account}");
                assert!(
                    account["locked"] == true || !note.starts_with("locked"),
                    "{file}: {account}"
                );
                assert!(
                    note.strip_prefix("kind ").is_none_or(|kind| account["kind"] == kind),
                    "{file}: {account}"
                );
            }
        }
        for (account, _) in accounts.iter().zip(is_met).filter(|(_, is_met)| !is_met) {
            assert!(is_right(&account["status"], "none"), "{file}: {account}");
        }
    }
}

#[test]
fn every_export_of_text_reads_the_same_as_windows_saves_it() {
    let read = |bytes: Vec<u8>, name: &str| {
        let mut accounts = Accounts::default();
        accounts.read_from(Cursor::new(bytes), name.as_ref()).expect(name);
        let own = accounts.list.iter().map(|own| {
            (own.name.clone(), own.locked, own.credential.clone(), own.text().map(String::from))
        });
        (Vec::from_iter(own), accounts.ids)
    };
    let rows = include_str!("../data/exports/EXPECT.tsv").split('\n').skip(1);
    let names =
        std::collections::BTreeSet::from_iter(rows.filter_map(|row| Some(row.split_once('\t')?.0)));
    let mut count = 0;
    for name in names {
        let bytes = std::fs::read(format!("{FOLDER}/{name}")).unwrap();
        let Some(text) = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0')) else {
            continue;
        };
        let (clean, crlf) = (read(bytes.clone(), name), text.replace('\n', "\r\n"));
        let marked = format!("\u{feff}{crlf}");
        let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (form, bytes) in
            [("CRLF", crlf.into()), ("UTF-8's mark", marked.into()), ("UTF-16", wide)]
        {
            assert_eq!(read(bytes, &name.to_uppercase()), clean, "{name} with {form}");
        }
        count += 1;
    }
    assert!(count > 90, "{count}");
}
