//! Files as users have them.

use saltmine_engine::{Accounts, Credential, Kind, ReadOptions};
use std::io::Cursor;

const HASH: &str = "$1$$I2o9Z7NcvQAKp7wyCTlia0";

fn read(bytes: impl Into<Vec<u8>>) -> saltmine_engine::Result<Accounts> {
    let mut accounts = Accounts::default();
    accounts.read_from(Cursor::new(bytes.into()), "file".as_ref())?;
    Ok(accounts)
}

/// Each account as `name lock what`.
fn summary(accounts: &Accounts) -> Vec<String> {
    let describe = |account: &saltmine_engine::Account| {
        let what = match &account.credential {
            Credential::Hash { target, .. } => accounts.hashes[*target].scheme.name,
            Credential::Plain(_) => "plain",
            Credential::Reversible => "reversible",
            Credential::Empty => "empty",
            Credential::NoHash => "no-hash",
            Credential::Untestable(cause) => cause,
        };
        let name = String::from_utf8_lossy(account.name.as_deref().unwrap_or(b"-"));
        format!("{name} {}{what}", if account.locked { "locked " } else { "" })
    };
    accounts.list.iter().map(describe).collect()
}

#[test]
fn layouts_and_schemes_mix_in_one_file() {
    let text = format!(
        "a:{HASH}:20400:0:99999:7:::\nb:abJnggxhB/yWI:1000:1000:B:/home/b:/bin/sh\n\
         c:$apr1$r31.....$HqJZimcKQFAMYayBlzkrA/\n{HASH}\n"
    );
    let accounts = read(text).unwrap();
    assert_eq!(summary(&accounts), ["a md5crypt", "b descrypt", "c apr1", "- md5crypt"]);
    assert_eq!(accounts.hashes.len(), 3, "a shared hash is hashed once");
}

#[test]
fn locks_markers_and_empty_fields_are_told_apart() {
    for (field, expected) in [
        (&*format!("!{HASH}"), "u locked md5crypt"),
        (&format!("!!{HASH}"), "u locked md5crypt"),
        (&format!("*LK*{HASH}"), "u locked md5crypt"),
        ("*", "u locked no-hash"),
        ("!", "u locked no-hash"),
        ("!!", "u locked no-hash"),
        ("!*", "u locked no-hash"),
        ("", "u empty"),
        ("x", "u its hash is in the shadow file; give that file too"),
    ] {
        assert_eq!(summary(&read(format!("u:{field}:1:2:3:4:5")).unwrap()), [expected]);
    }
}

#[test]
fn windows_files_read_like_clean_ones() {
    let clean = format!("é:{HASH}\nb:abJnggxhB/yWI\n");
    let windows = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    for bytes in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(summary(&read(bytes).unwrap()), ["é md5crypt", "b descrypt"]);
    }
}

#[test]
fn a_bad_line_is_named_and_costs_only_itself() {
    let long = "x".repeat(1 << 20);
    let text = format!("Our hashes\na:{}\n\n{long}\nb:$1$salt$cut\nc:{HASH}\n", "0".repeat(31));
    let accounts = read(text).unwrap();
    let places: Vec<String> = accounts.list.iter().map(|account| account.place()).collect();
    assert_eq!(places, ["file:1", "file:2", "file:4", "file:5", "file:6"]);
    let causes =
        ["a title", "31 hex digits; MD5 has 32", "longer than", "damaged md5crypt", "c md5crypt"];
    for (line, cause) in summary(&accounts).iter().zip(causes) {
        assert!(line.contains(cause), "{line}");
    }
}

#[test]
fn a_passwd_entry_gives_way_to_its_shadow_entry() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["passwd", "shadow"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], "a:x:1:1:::\nb:x:2:2:::\n").unwrap();
    std::fs::write(&paths[1], format!("a:{HASH}:::\n")).unwrap();
    let lines = summary(&Accounts::read(&paths, ReadOptions::default()).unwrap());
    assert!(lines.len() == 2 && lines[0].starts_with("b its hash") && lines[1] == "a md5crypt");
}

#[test]
fn empty_and_binary_files_are_errors() {
    assert!(read("user,hash\ra,*\r").unwrap_err().to_string().contains("CR alone"));
    assert!(read("\n# nothing\n").unwrap_err().to_string().contains("no accounts"));
    assert!(read(*b"\x7fELF\0\0\n").unwrap_err().to_string().contains("not a text file"));
}

#[test]
fn every_line_of_noise_is_accounted_for() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = [HASH, ":", ":", "!", "*", "$", "é", "x", ",", "abJnggxhB/yWI", "+", "$y$j9T$"];
    let line = |_| (0..rng.usize(1..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
    let lines: Vec<String> = (0..20_000).map(line).collect();
    assert_eq!(read(lines.join("\n")).unwrap().list.len(), lines.len());
}

#[test]
fn hashcats_scrypt_keeps_its_colons_with_or_without_a_name() {
    let hash = "SCRYPT:1024:1:1:c2FsdA==:c2FsdHNhbHQ=";
    let accounts = read(format!("{hash}\na:{hash}:20400:0\nSCRYPT:{HASH}\n")).unwrap();
    assert_eq!(summary(&accounts), ["- scrypt", "a scrypt", "SCRYPT md5crypt"]);
}

fn read_files(files: &[(&str, String)], options: ReadOptions) -> saltmine_engine::Result<Accounts> {
    let folder = tempfile::tempdir().unwrap();
    let save = |(name, text): &(&str, String)| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| std::fs::write(&path, text))
            .unwrap();
        path
    };
    Accounts::read(&files.iter().map(save).collect::<Vec<_>>(), options)
}

/// Each account as `line about home`.
fn details(accounts: &Accounts) -> Vec<String> {
    let describe = |account: &saltmine_engine::Account| {
        let [about, home] =
            [account.person().about, account.person().home].map(String::from_utf8_lossy);
        format!("{} {about} {home}", account.line)
    };
    accounts.list.iter().map(describe).collect()
}

#[test]
fn each_machines_shadow_takes_the_details_of_its_own_passwd() {
    let files = [
        ("one/shadow", format!("a:{HASH}:1:0:9:7:::")),
        ("two/passwd", "a:x:1:1:Second:/home/2:/bin/sh".into()),
        ("one/passwd", "a:x:1:1:First:/home/1:/bin/sh".into()),
        ("two/shadow", format!("a:{HASH}:1:0:9:7:::")),
    ];
    assert_eq!(
        details(&read_files(&files, ReadOptions::default()).unwrap()),
        ["1 First /home/1", "1 Second /home/2"]
    );
}

#[test]
fn bsd_files_read_alone_and_together() {
    let master = (
        "master.passwd",
        format!(
            "# $FreeBSD$\na:*LOCKED*{HASH}:1:1:staff:0:0:Build Robot:/home/a:/bin/sh\nb:*:2:2::0:0:::"
        ),
    );
    let passwd = ("passwd", "a:*:1:1:Build Robot:/home/a:/bin/sh\nb:*:2:2:::".into());
    for files in [&[master.clone()][..], &[passwd, master]] {
        let accounts = read_files(files, ReadOptions::default()).unwrap();
        assert_eq!(summary(&accounts), ["a locked md5crypt", "b locked no-hash"]);
        assert_eq!(details(&accounts)[0], "2 Build Robot /home/a");
    }
}

#[test]
fn pwdump_lines_are_nt_and_their_kinds_are_told_apart() {
    let line = |name, end| format!("{name}:500:{0}:{0}:::{end}\n", "a".repeat(32));
    let text =
        [line("a", ""), line("pc$", ""), line("a_history0", ""), line("b", " (status=Disabled)")]
            .concat();
    let accounts = read(text + &"b".repeat(32)).unwrap();
    let kinds: Vec<_> =
        accounts.list.iter().map(|account| (account.kind, account.locked)).collect();
    assert_eq!(
        kinds[..4],
        [(Kind::User, false), (Kind::Machine, false), (Kind::History, false), (Kind::User, true)]
    );
    assert_eq!(summary(&accounts)[0], "a nt");
    assert!(accounts.list[4].doubt().is_some());
}

#[test]
fn a_windows_account_may_lack_either_hash() {
    let (some, none, stars) = ("12".repeat(16), "aad3b435b51404ee".repeat(2), "*".repeat(21));
    for (fields, expected, hashes) in [
        (format!("{none}:{some}:::"), "u nt", 1),
        (format!("{}:{some}:::", none.to_uppercase()), "u nt", 1),
        (format!("NO PASSWORD{stars}:{some}:::"), "u nt", 1),
        (format!(":{some}"), "u nt", 1),
        (format!("{}:{some}:[DU   ]:LCT-1:", "X".repeat(32)), "u locked nt", 1),
        (format!("{}{}:{some}:::", &some[16..], &none[16..]), "u nt", 2),
        (format!("{}{}:NO PASSWORD{stars}:::", &some[16..], "3".repeat(16)), "u lm", 3),
        (format!("NO PASSWORD{stars}:NO PASSWORD{stars}:::"), "u empty", 0),
        (
            format!("{none}:{}:::", &some[1..]),
            "u damaged nt hash: the digest has 31 hex digits instead of 32",
            0,
        ),
    ] {
        let accounts = read(format!("u:1001:{fields}")).unwrap();
        assert_eq!((&*summary(&accounts)[0], accounts.hashes.len()), (expected, hashes));
    }
    assert_eq!(
        summary(&read(format!("dn: uid=u\nuid: u\nsambaNTPassword: {some}")).unwrap()),
        ["u nt"]
    );
}

#[test]
fn hashes_are_found_among_their_own_colons_and_in_settings() {
    let vectors = include_str!("../../saltmine-engine/tests/conformance/vectors.tsv");
    let rows = vectors.lines().skip(1).map(|line| Vec::from_iter(line.split('\t')));
    for row in rows.filter(|row| row[3].len() != 32) {
        let (scheme, hash) = (row[1], row[3]);
        for text in [
            format!("u:{hash}:20400::"),
            format!("id,username,password\n1,u,{hash}"),
            format!("username u privilege 15 secret 9 {hash}").replace(':', ""),
        ] {
            if text.contains(hash) {
                assert_eq!(summary(&read(text).unwrap()), [format!("u {scheme}")]);
            }
        }
        assert_eq!(summary(&read(hash).unwrap()), [format!("- {scheme}")]);
    }
    assert_eq!(summary(&read(format!("u:!{}", "z".repeat(40))).unwrap()), ["u locked no-hash"]);
}

#[test]
fn what_openldap_leaves_after_a_hash_is_not_part_of_it() {
    let hash = b"{ARGON2}$argon2i$v=19$m=64,t=1,p=1$c2FsdHNhbHQ$ZJJ05CbOfuAdt29GUhJJSw";
    let of = |parts: [&[u8]; 2]| {
        let value = data_encoding::BASE64.encode(&parts.concat());
        summary(&read(format!("dn: uid=u,dc=x\nuid: u\nuserPassword:: {value}\n")).unwrap())
    };
    for rest in [&b"\0"[..], b"\0\0\0", b"\0\x7f\xff\n$", b"\0U\0\0"] {
        assert_eq!(of([hash, rest]), ["u argon2i"], "{rest:?}");
    }
    assert_eq!(of([b"*", b"\0word"]), ["u plain"]);
}

#[test]
fn ldif_is_unfolded_and_decoded() {
    let text = format!(
        "version: 1\n# a comment that is\n folded\n\ndn: ou=people,dc=example\nou: people\n\n\
         dn: uid=a,dc=example\nuserPassword: {{crypt}}$1$$I2o9Z7Nc\n vQAKp7wyCTlia0\nuid: a\ncn:: w4kgUm9ib3Q=\nhomeDirectory: /home/a\n\
         jpegPhoto:: {}\n\n\
         dn: uid=b,dc=example\nuid: b\nnsAccountLock: TRUE\nuserPassword:: e0NSWVBUfWFiSm5nZ3\n hoQi95V0k=\nuserPassword: {{SSHA}}abcd\n\n\
         dn: uid=c,dc=example\nuid: c\n\ndn: cn=d\ncn: d\nuserPassword: hunter2\nuserPassword:: !\nuserPassword:< file:///x\n\n\
         search: 2\nresult: 0 Success",
        "QUFB\n ".repeat(9000) + "QQ=="
    );
    for text in [text.clone(), text.replace('\n', "\r\n"), text.replace('\n', "  \n")] {
        let accounts = read(text).unwrap();
        let expected = [
            "a md5crypt",
            "b locked descrypt",
            "b locked damaged ssha hash: the digest has 3 bytes instead of 20",
            "c no-hash",
            "d plain",
            "d its password is not sound base64",
            "d its password is given as a URL, which is not followed",
        ];
        assert_eq!(summary(&accounts), expected);
        assert_eq!(details(&accounts)[0], "9 É Robot,@example /home/a");
    }
    assert_eq!(summary(&read(format!("dn:{HASH}\n")).unwrap()), ["dn md5crypt"]);
}

#[test]
fn csv_columns_are_found_by_their_headings_however_the_file_was_saved() {
    let argon2 = "$argon2id$v=19$m=8,t=1,p=1$c2FsdHNhbHQ$c2FsdHNhbHQ";
    for (delimiter, end, title) in [
        (",", "\n", ""),
        (";", "\r\n", "Our users"),
        ("\t", "\n", "sep=\t"),
        (" | ", "\r\n", "Exported: today"),
    ] {
        let quoted = if delimiter == "," { format!("\"{argon2}\"") } else { argon2.into() };
        let rows = [
            vec![title],
            vec!["ID", "Password Hash", "User_Name", "Full name", "is_active"],
            vec!["1", HASH, "a:b", "Build Robot", "t"],
            vec![],
            vec!["2", &quoted, "c", "", "0"],
            vec!["", "", "", "", ""],
            vec!["3", "NULL", "d", "", "1"],
            vec!["4", "", "e", "", "1"],
            vec!["5"],
        ];
        let accounts = read(rows.map(|row| row.join(delimiter)).join(end)).unwrap();
        let expected = [
            "a:b md5crypt",
            "c locked argon2id",
            "d no-hash",
            "e no-hash",
            "- the row has 1 cells, and the headings 5",
        ];
        assert_eq!(summary(&accounts), expected, "{delimiter:?}");
        assert_eq!(details(&accounts)[..3], ["3 Build Robot, ", "5  ", "7  "], "{delimiter:?}");
    }
    assert_eq!(summary(&read(format!("user:hash\na:{HASH}")).unwrap()), ["a md5crypt"]);
}

#[test]
fn a_doubtful_csv_file_gets_a_message_that_names_the_doubt() {
    let two = format!("who,password,hash\na,{HASH},abJnggxhB/yWI\n");
    for (text, message) in [
        (format!("who,secret\na,{HASH}\n"), "line 2 looks like a table's row"),
        (
            format!("user,hash,note\na,{HASH},\"open\nb,{HASH},\n"),
            "line 2: a quotation mark is not closed",
        ),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(summary(&read(two.clone()).unwrap()), ["- md5crypt", "- descrypt"]);
    let options = ReadOptions {
        hash_column: Some("Hash".into()),
        name_column: Some("who".into()),
        ..ReadOptions::default()
    };
    assert_eq!(summary(&read_files(&[("users", two)], options).unwrap()), ["a descrypt"]);
}

#[test]
fn a_file_past_the_limits_is_refused_without_being_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "ann:*\n".repeat(20_000)).unwrap();
    file.as_file().set_len(9 << 30).unwrap();
    assert!(
        Accounts::read(&[&file], ReadOptions::default())
            .unwrap_err()
            .to_string()
            .contains("larger than 8 GiB")
    );
}

#[test]
fn json_exports_read_like_tables_with_each_objects_line() {
    let dump = format!(
        r#"[{{"model": "auth.group", "pk": 1, "fields": {{"name": "staff"}}}},
        {{"model": "auth.user", "pk": 1,
          "fields": {{"password": "{HASH}", "username": "a", "is_active": false}}}},
        {{"model": "auth.user", "pk": 2, "fields": {{"password": null, "username": "b"}}}}]"#
    );
    let accounts = read(dump.clone()).unwrap();
    assert_eq!(summary(&accounts), ["a locked md5crypt", "b no-hash"]);
    assert_eq!([0, 1].map(|place| accounts.list[place].line), [2, 4]);

    let lines =
        format!("\u{feff}{{\"id\":7,\"hash\":\"{HASH}\"}}\r\n\r\n{{\"id\":8,\"hash\":\"\"}}\r\n");
    assert_eq!(summary(&read(lines).unwrap()), ["7 md5crypt", "8 no-hash"]);
    let nameless =
        read(format!(r#"{{"username": null, "phone": null, "hash": "{HASH}"}}"#)).unwrap();
    assert!(nameless.list[0].name.is_none() && nameless.list[0].details().is_none());
    let error = read(&dump[..100]).err().unwrap().to_string();
    assert!(error.starts_with("file: ") && error.contains("line 2"), "{error}");
}

#[test]
fn a_database_shells_rules_and_count_are_no_accounts() {
    let psql = format!(" username | password\n----------+---------\n a | {HASH}\n(1 row)\n\n");
    let mysql =
        format!("+---+---+\n| username | password |\n+---+---+\n| a | {HASH} |\n+---+---+\n");
    for text in [psql, mysql] {
        assert_eq!(summary(&read(text).unwrap()), ["a md5crypt"]);
    }
}

#[test]
fn sql_may_have_any_kind_of_space_between_its_words() {
    let statements = format!(
        "CREATE TABLE usérs (name text, password text);\n INSERT INTO usérs VALUES ('a', '{HASH}');\n \
         INSERT INTO usérs VALUES ('b\u{a0}c', N'{HASH}');\n"
    );
    for space in [" ", "\u{a0}", "\u{202f}\u{3000}", " \u{feff}", "\u{200b} "] {
        let accounts = read(statements.replace(' ', space)).unwrap();
        assert_eq!(summary(&accounts), ["a md5crypt", "b\u{a0}c md5crypt"], "{space:?}");
    }
}
