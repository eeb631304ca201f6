//! A weak password never reads as safe, whatever its format and layout.
//!
//! `data/passlib.tsv` has three answers from each of 56 handlers of passlib 1.7.4.

use data_encoding::BASE64;
use fastrand::Rng;
use saltmine_engine::audit::{self, Guesses, Knowledge, Status};
use saltmine_engine::candidates::{Encoding, Queue, tailored::Month};
use saltmine_engine::{Accounts, Attack, Credential, ReadOptions, Setup, Store, run};
use sha2::{Digest, Sha256, Sha512};
use std::io::Cursor;

const TYPED: [&str; 9] = [
    "Welcome123456",
    "qwertyuiop123",
    "!Passw0rd",
    "*dragon*",
    "letmein",
    "_correcthorsebattery",
    "Summer2024Fun.",
    "passwordpasswordpassword",
    "iloveyou2.",
];

/// A weak password, and what some program stores for it.
struct Sample {
    password: String,
    text: String,
    salt: Option<String>,
}

fn samples(rng: &mut Rng) -> Vec<Sample> {
    let mut all = Vec::new();
    let mut add = |password: &str, text: String, salt: Option<&str>| {
        all.push(Sample { password: password.into(), text, salt: salt.map(Into::into) })
    };
    // PostgreSQL's are salted by a name that these layouts do not have.
    let rows = include_str!("data/passlib.tsv").lines().skip(1);
    for row in rows.filter(|row| !row.starts_with("postgres_md5")) {
        let [_, _, password, text] = Vec::from_iter(row.split('\t'))[..] else { panic!("{row}") };
        add(password, text.into(), None);
    }
    for password in TYPED {
        let salt =
            String::from_iter((0..[4, 8, 13, 32][rng.usize(..4)]).map(|_| rng.alphanumeric()));
        let (after, before) = (format!("{password}{salt}"), format!("{salt}{password}"));
        add(password, password.into(), None);
        add(password, hex::encode(Sha256::digest(hex::encode(Sha256::digest(password)))), None);
        add(password, hex::encode_upper(&Sha512::digest(password)[..20]), None);
        add(password, xcrypt::crypt(password.as_bytes(), "$3$").unwrap(), None);
        add(password, xcrypt::crypt(after.as_bytes(), "$1$own").unwrap(), Some(&salt));
        for message in [after, before] {
            add(password, hex::encode(Sha256::digest(&message)), Some(&salt));
            add(password, hex::encode(&Sha512::digest(&message)[..16]), Some(&salt));
        }
    }
    all
}

/// The files in which `sample` could reach us.
fn layouts(Sample { password, text, salt }: &Sample) -> Vec<String> {
    let quoted = serde_json::to_string(text).unwrap();
    if let Some(salt) = salt {
        let mut files = vec![
            format!("user,password,salt\nu,{text},{salt}"),
            format!("Password_Salt;login;pass_hash\n{salt};u;{text}"),
            format!(
                r#"{{"users": [{{"name": "u", "password": {{"salt": "{salt}", "hash": {quoted}}}}}]}}"#
            ),
            format!("-[ RECORD 1 ]--\nlogin | u\npassword | {text}\nsalt | {salt}"),
        ];
        if !text.starts_with('$') {
            files.extend([
                format!("{text}:{salt}"),
                format!("u:{text}:{salt}"),
                format!("u:{salt}:{text}"),
            ]);
            files.extend([format!("7:u:{text}:{salt}"), format!("user,password\nu,{text}:{salt}")]);
        }
        return files;
    }
    let mut files = vec![
        text.clone(),
        format!("u:{text}"),
        format!("u:{text}:a comment"),
        format!("user,password\nu,\"{text}\""),
        format!(" login | password \n-------+------\n u | {text}\n(1 row)"),
        format!(
            r#"{{"data": {{"accounts": [{{"login": "u", "auth": {{"password": {quoted}}}}}]}}}}"#
        ),
        format!(r#"{{"users": {{"u": {quoted}}}}}"#),
        format!("dn: uid=u\nuid: u\nuserPassword:: {}", BASE64.encode(text.as_bytes())),
        format!("dn: uid=u\nuid: u\nradiusPassword: {text}"),
        format!("hostname r\nusername u password {text}"),
    ];
    // These say that they hold a string of crypt, so a typed one would not be a password there.
    if password != text {
        files.extend([
            format!("u:!{text}:20400:0:99999:7:::"),
            format!("u:{text}:0:0:U:/home/u:/bin/sh"),
        ]);
        files.extend([
            format!("u:\n\tpassword = {text}"),
            format!("dn: uid=u\nuserPassword: {{CRYPT}}{text}"),
        ]);
    }
    files
}

#[test]
fn no_layout_and_no_suggestion_makes_a_weak_password_safe() {
    let mut rng = Rng::with_seed(1);
    let (mut accounts, passwords, mut files) = (Accounts::default(), Queue::default(), Vec::new());
    for sample in samples(&mut rng) {
        passwords.push(sample.password.as_bytes());
        for file in layouts(&sample) {
            let saved = format!("{}{file}\n", ["", "\u{feff}", "\n"][rng.usize(..3)]);
            let saved = saved.replace('\n', ["\n", "\r\n"][rng.usize(..2)]);
            match accounts.read_from(Cursor::new(saved), files.len().to_string().as_ref()) {
                Ok(()) => {}
                Err(refusal) => {
                    assert!(refusal.to_string().contains("a table's row"), "{refusal}: {file}")
                }
            }
            files.push(file);
        }
    }
    let asked = passwords.count();
    let mut attack = Attack::new(std::sync::Arc::new(passwords), "planted").on(&accounts);
    attack.sources[0].limit = asked;
    let outcome =
        run(&accounts.hashes, &attack, &Setup::default(), &mut Store::in_memory().unwrap(), |_| {})
            .unwrap();
    let (month, encoding) = (Month { year: 2027, number: 1 }, Encoding::default());
    let guesses =
        Guesses::new(Knowledge { month, words: Vec::new(), trained: None, like: None, encoding });

    let verdicts = audit::verdicts(&accounts, &outcome, &guesses);
    for verdict in &verdicts {
        let file = &files[verdict.account.file.to_str().unwrap().parse::<usize>().unwrap()];
        assert!(
            matches!(verdict.status, Status::Weak | Status::Untested),
            "{:?}: {file}",
            verdict.status
        );
        // Naming a scheme ends a doubt, so no message may offer one to try.
        let said = [verdict.reason.as_deref(), verdict.account.warning()];
        assert!(!said.into_iter().flatten().any(|text| text.contains("--scheme")), "{file}");
    }
    let weak = verdicts.iter().filter(|verdict| verdict.status == Status::Weak).count();
    assert!(weak > 2000 && verdicts.len() > weak + 500, "{weak} of {}", verdicts.len());
}

#[test]
fn each_answer_of_passlib_is_read_and_opens_to_its_password() {
    for row in include_str!("data/passlib.tsv").lines().skip(1) {
        let [handler, user, password, text] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}")
        };
        // These have no marker, so the operator names them.
        let named = match handler {
            "cisco_asa" | "cisco_pix" => "cisco-asa",
            "oracle10" => "oracle10",
            "mysql323" => "mysql-old",
            _ => "",
        };
        let line = match handler {
            "cisco_type7" => format!("hostname r\nusername u password 7 {text}"),
            _ => format!("{}:{text}", if user.is_empty() { "u" } else { user }),
        };
        if handler.starts_with("msdcc") {
            let refusal = saltmine_engine::schemes::out_of_scope(handler).unwrap().to_string();
            assert!(refusal.contains("cached"), "{refusal}");
            continue;
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, line).unwrap();
        let options =
            ReadOptions { only: saltmine_engine::schemes::named(named), ..Default::default() };
        let accounts = Accounts::read(&[file.path().to_owned()], options).expect(row);
        let opens =
            |&target: &usize| accounts.hashes[target].password_in(password.as_bytes()).is_some();
        match &accounts.list[0].credential {
            Credential::Plain(recovery) => assert_eq!(*recovery.password, *password.as_bytes()),
            credential => {
                assert!(accounts.list[0].targets().iter().any(opens), "{row}: {credential:?}")
            }
        }
    }
}
