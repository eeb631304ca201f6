//! Locked files that their own programs made: those in `data/locked`, and new ones.

use crate::scratch::{Finished, Scratch};
use crate::zip::gpu;
use fastrand::Rng;
use saltmine_engine::{Accounts, Credential, ReadOptions};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const PASSWORD: &str = "Grüße€7";
const NONE: &str = "(none)";

/// What makes files, in which `$P` is the password, and what then opens each file `$F` with it.
const PROGRAMS: [(&str, &str); 8] = [
    (
        "for how in -mhe -m0=Copy -m0=PPMd -m0=BZip2 -m0=Deflate -mf=BCJ2 -mf=ARM64 -ms=off; do
            7zz a -p$P $how in/a$how.7z text /bin/true; done
        cat /bin/true in/a-mhe.7z > in/setup.exe",
        "7zz t -p$P $F",
    ),
    (
        "for how in 40 128 '128 --use-aes=y --cleartext-metadata' '256 --force-R5' 256; do
            qpdf --empty --allow-weak-crypto --object-streams=generate --encrypt $P owner $how -- \"in/${how// /}.pdf\"; done",
        "qpdf --password=$P --show-npages $F",
    ),
    (
        "for how in luks1,aes-xts-plain64,512,sha256 luks1,aes-cbc-essiv:sha256,256,sha1 luks2,aes-cbc-plain,128,sha512; do
            IFS=, read -r type cipher bits hash <<< $how; truncate -s 20M in/$hash.img
            printf $P | cryptsetup luksFormat -q --type $type -c $cipher -s $bits -h $hash --pbkdf pbkdf2 --pbkdf-force-iterations 1000 in/$hash.img -; done
        truncate -s 100G large.img
        printf $P | cryptsetup luksFormat -q --pbkdf argon2id --pbkdf-memory 64 --pbkdf-force-iterations 4 large.img -
        cryptsetup luksHeaderBackup large.img --header-backup-file in/backup; mv large.img in",
        "printf $P | cryptsetup open --test-passphrase $F -d -",
    ),
    (
        "for cipher in aes256-ctr aes128-cbc aes256-gcm@openssh.com chacha20-poly1305@openssh.com 3des-cbc; do
            ssh-keygen -q -t ed25519 -a 1 -Z $cipher -N $P -f in/$cipher; done
        ssh-keygen -q -t rsa -b 1024 -m PEM -N $P -f in/old; rm in/*.pub",
        "ssh-keygen -y -P $P -f $F",
    ),
    (
        "openssl ecparam -genkey -name secp384r1 -noout -out key; legacy='-provider legacy -provider default'
        for cipher in des3 des aes192 aes256 camellia128; do openssl ec $legacy -in key -$cipher -passout pass:$P -out in/$cipher.pem; done
        for how in -v2=aes128 -v2=des3 -scrypt\\ -scrypt_N=64 -v2prf=hmacWithSHA384\\ -v2=aes256 -v1=PBE-{MD5-DES,SHA1-RC2-64,SHA1-3DES,SHA1-RC4-128}; do
            openssl pkcs8 $legacy -topk8 -in key $how -passout pass:$P -out \"in/${how//[ =]/}.pem\"; done
        openssl pkcs8 -topk8 -in key -outform DER -passout pass:$P -out in/binary",
        "openssl pkcs8 -provider legacy -provider default -inform DER -in $F -passin pass:$P ||
            openssl pkey -provider legacy -provider default -in $F -passin pass:$P",
    ),
    (
        "openssl req -x509 -newkey ed25519 -nodes -keyout key -subj /CN=test -out certificate
        for how in -legacy -nomac -nomaciter -macalg=sha512 -iter=100 -nokeys; do
            openssl pkcs12 -export -inkey key -in certificate $how -passout pass:$P -out in/a${how/=/}.p12; done",
        "openssl pkcs12 -legacy -noout -in $F -passin pass:$P",
    ),
    (
        "echo $P > password
        for key in rsa,1024,2 dsa,1024,2 ecdsa,521,2 ed25519,255,2 ed25519,255,3; do
            IFS=, read -r type bits version <<< $key
            puttygen -q -t $type -b $bits -C 'a: b*é' --new-passphrase password --ppk-param version=$version,passes=1,memory=64 -o in/$type$version.ppk; done",
        "echo $P > password; puttygen $F --old-passphrase password --new-passphrase /dev/null -O private-openssh -o open",
    ),
    (
        "gpg() { command gpg -q --batch --pinentry-mode loopback --s2k-count 65536 --passphrase $P \"$@\"; }
        mkdir -m 700 .gnupg; echo s2k-count 65536 > .gnupg/gpg-agent.conf; trap 'gpgconf --kill all' EXIT
        for cipher in IDEA BLOWFISH AES192 TWOFISH; do gpg --allow-old-cipher-algos --version 2> /dev/null && old=--allow-old-cipher-algos
            gpg ${old:-} --cipher-algo $cipher -o in/$cipher.gpg -c text; done
        gpg --s2k-digest-algo RIPEMD160 -a -o in/armoured.asc -c text
        gpg --rfc2440 --cipher-algo AES -z 0 -o in/unchecked.gpg -c text
        head -c 20M /dev/zero | gpg -z 0 -c > in/large.gpg
        gpg --quick-gen-key test@example.org future-default; gpg --export-secret-keys > in/key.gpg",
        "trap 'gpgconf --kill all' EXIT; gpg() { command gpg --batch --pinentry-mode loopback --passphrase $P \"$@\"; }
        if [ $F = in/key.gpg ]; then gpg --sign < text; else gpg --ignore-mdc-error -d $F; fi > /dev/null",
    ),
];

fn made_by(script: &str) -> Scratch {
    let scratch = Scratch::new().with("words", format!("a\nGrüße7\n{PASSWORD}\nz\n"));
    let made = scratch.shell(&format!("set -e; P={PASSWORD}; seq 3000 > text; mkdir in\n{script}"));
    assert_eq!(made.code, 0, "tools/test installs the programs: {script}\n{}", made.err);
    scratch
}

/// Each file that was opened, and its password.
fn opened(run: &Finished) -> BTreeSet<(String, String)> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let report = run.json();
    report["recovered"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| (text(&entry["file"]), text(&entry["password"])))
        .collect()
}

#[test]
fn what_a_program_locks_opens_on_each_device_and_that_program_takes_the_password() {
    for (make, open) in PROGRAMS {
        let scratch = made_by(make);
        let listing = || scratch.shell("stat -c '%n %s %y' in/*").out;
        let (before, files) = (listing(), scratch.shell("ls -d in/*").out);
        for device in [&gpu(), "cpu"] {
            let run = scratch
                .run(&format!("crack in -w words --json --device {device} --state state-{device}"));
            // Camellia and PBKDF2-SHA-384 are left to the CPU.
            let notes = run.err.matches("Note").count()
                - run
                    .err
                    .matches("has no kernel")
                    .count()
                    .min(2 * make.matches("camellia").count());
            assert!(run.code == 0 && notes == 0, "{make}\n{}", run.err);
            assert_eq!(
                opened(&run),
                files.lines().map(|file| (file.into(), PASSWORD.into())).collect()
            );
        }
        assert_eq!(listing(), before);
        for (file, password) in opened(&scratch.run("crack in -w words --json --state state-cpu")) {
            let taken = scratch.shell(&format!("F={file} P={password}; {open}"));
            assert_eq!(taken.code, 0, "{file}: {}", taken.err);
        }
        // A line stands for its file.
        let lines = scratch.run("identify in").out;
        let (count, scratch) =
            (BTreeSet::from_iter(lines.lines()).len(), scratch.with("lines", &lines));
        let run = scratch.run("crack lines -w words --device cpu --state moved");
        assert!(
            count > 0 && run.code == 0 && run.out.matches(PASSWORD).count() >= count,
            "{make}\n{}",
            run.err
        );
    }
}

/// Each file of an index, with its password and its variant.
fn indexed(folder: &str) -> Vec<(PathBuf, String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let index = fs::read_to_string(folder.join("INDEX.tsv")).unwrap();
    let rows = index.lines().skip(1).map(|row| Vec::from_iter(row.split('\t')));
    rows.map(|cells| (folder.join(cells[0]), cells[1].into(), cells[2].into())).collect()
}

fn assert_opens(path: &Path, password: &str, flags: &str) {
    let scratch = Scratch::new().with("words", format!("wrong\n{password}\n"));
    let run = scratch.run(&format!("crack {} -w words --json {flags}", path.display()));
    // Of a long password, only the start may count.
    let is_right = |(_, found): &(String, String)| {
        found == password || found.len() >= 32 && password.starts_with(found)
    };
    assert!(
        opened(&run).iter().any(is_right) && !run.err.contains("Note"),
        "{path:?}: {}",
        run.err
    );
}

#[test]
fn the_files_of_programs_that_are_not_at_hand_open() {
    for (path, password, _) in indexed("tests/data/locked").iter().filter(|row| row.1 != NONE) {
        ["cpu", &gpu()]
            .iter()
            .for_each(|device| assert_opens(path, password, &format!("--device {device}")));
    }
}

#[test]
#[ignore = "needs ../shared/samples/locked; tools/test runs it where that is there"]
fn other_projects_files_open_with_their_passwords() {
    for (path, password, variant) in indexed("../../../shared/samples/locked") {
        let key_file = variant.split_once("needs ").and_then(|(_, rest)| rest.split(' ').next());
        let flags = match key_file.map(|name| path.with_file_name(name)).filter(|key| key.exists())
        {
            Some(key) => format!("--device cpu --key-file {}", key.display()),
            None if variant.contains("this is the owner") => "--device cpu --owner-password".into(),
            None => "--device cpu".into(),
        };
        let is_lacking =
            ["strong encryption", "RAR 2.0", "XOR"].iter().any(|name| variant.contains(name));
        if is_lacking {
            assert!(
                Scratch::new()
                    .run(&format!("identify {}", path.display()))
                    .err
                    .contains("not supported")
            );
        } else if !password.starts_with('(') && password != "VelvetSweatshop" {
            assert_opens(&path, &password, &flags);
        }
    }
}

#[test]
fn each_reason_not_to_search_has_its_own_message_and_none_is_held() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/locked");
    let scratch = made_by(&format!(
        "cp {}/office-{{default.xls,default.xlsx,plain.xls,plain.xlsx}} in
        qpdf --empty --encrypt '' owner 256 -- in/owned.pdf; qpdf --empty in/plain.pdf
        ssh-keygen -q -t ed25519 -N '' -f key; mv key in/plain.key
        ssh-keygen -q -t ed25519 -N $P -f key; head -4 key > in/short.key
        7zz a -p$P a.7z text; head -c 500 a.7z > in/short.7z; (head -c -9 a.7z; echo 12345678) > in/damaged.7z
        openssl ecparam -genkey -name prime256v1 -noout | openssl ec -aria128 -passout pass:$P -out in/lacking.pem",
        data.display()
    ));
    let report = scratch.run("audit in --guesses 10 --json --device cpu").json();
    let expected = [
        ("damaged.7z", "untested", "is damaged"),
        ("lacking.pem", "untested", "ARIA-128-CBC, which is not supported"),
        ("office-default.xls", "empty", "Excel's default"),
        ("office-default.xlsx", "empty", "Excel's default"),
        ("office-plain.xls", "no-hash", "not encrypted"),
        ("office-plain.xlsx", "no-hash", "not encrypted"),
        ("owned.pdf", "empty", "opens without a password"),
        ("plain.key", "no-hash", "not encrypted"),
        ("plain.pdf", "no-hash", "not encrypted"),
        ("short.7z", "untested", "cut short"),
        ("short.key", "untested", "cut short"),
    ];
    let accounts = report["accounts"].as_array().unwrap();
    assert_eq!(accounts.len(), expected.len());
    for (name, status, cause) in expected {
        let account =
            accounts.iter().find(|account| account["file"] == format!("in/{name}")).unwrap();
        assert!(account["status"] == status && account.to_string().contains(cause), "{account}");
    }
    let scratch = scratch.with("words", "owner");
    assert!(scratch.run("crack in/owned.pdf -w words --owner-password").out.ends_with(":owner\n"));
}

#[test]
fn a_vault_that_may_need_a_key_file_is_not_held_without_one() {
    let vault = fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/locked/keepass-key-file.kdbx"),
    )
    .unwrap();
    let scratch =
        Scratch::new().with("a.kdbx", vault).with("key", "any bytes\n").with("words", PASSWORD);
    let without = scratch.run("crack a.kdbx -w words");
    assert!(without.code == 1 && without.err.contains("--key-file"), "{}", without.err);
    assert_eq!(
        scratch.run("crack a.kdbx -w words --key-file key").out,
        format!("a.kdbx:{PASSWORD}\n")
    );
    assert!(
        scratch.run("crack a.kdbx -w words --key-file absent").err.contains("absent: No such file")
    );
}

#[test]
fn split_archives_open_from_any_part_and_a_missing_part_is_named() {
    let scratch = made_by(
        "head -c 150k /dev/urandom > noise; zip -s 64k -P $P in/a noise text; 7zz a -p$P -v64k in/b.7z noise; 7zz a -pplain -v64k -tzip in/c.zip noise",
    );
    let scratch = scratch.with("words", format!("{PASSWORD}\nplain\n"));
    for part in ["a.zip", "a.z01", "b.7z.001", "b.7z.002", "c.zip.001"] {
        let run = scratch.run(&format!("crack in/{part} -w words --state {part}"));
        assert!(run.code == 0 && run.out.lines().count() == 1, "{part}: {}", run.err);
    }
    let without = scratch.shell("rm in/b.7z.001; saltmine crack in/b.7z.002 -w words");
    assert!(without.err.contains("another part is missing"), "{}", without.err);
}

#[test]
fn a_key_opens_as_editors_save_it() {
    let scratch = made_by(
        "ssh-keygen -q -t ecdsa -m PEM -N $P -f key; sed 's/$/\\r/' key > in/crlf; (printf '\\xef\\xbb\\xbf'; cat key) > in/marked
        iconv -t utf-16 key > in/wide; (echo Bag Attributes; echo; cat key; echo) > in/titled; gzip < key > in/packed.gz
        echo $P > password; puttygen -t ed25519 --new-passphrase password --ppk-param version=2 -o ppk; sed 's/$/  /' ppk > in/spaced",
    );
    assert_eq!(opened(&scratch.run("crack in -w words --json")).len(), 6);
}

#[test]
fn the_rate_and_the_time_are_told() {
    let run = made_by("7zz a -p$P a.7z text")
        .run("crack a.7z --mask ?a?a?a?a?a?a --time 2s --device cpu");
    assert!(run.err.contains("H/s. Expected time to try every guess: "), "{}", run.err);
}

/// `SALTMINE_FUZZ` sets the rounds.
#[test]
fn mangled_files_never_panic_or_lose_their_account() {
    let (mut rng, scratch, mut refused) = (Rng::with_seed(1), Scratch::new(), 0);
    let rounds = std::env::var("SALTMINE_FUZZ").map_or(600, |rounds| rounds.parse().unwrap());
    let files = indexed("tests/data/locked");
    let mangled = files.iter().cycle().take(rounds).map(|(path, ..)| {
        let mut bytes = fs::read(path).unwrap();
        let at = [rng.usize(..bytes.len().min(200)), rng.usize(..bytes.len())][rng.usize(..2)];
        bytes[at] = [0, 0xff, rng.u8(..)][rng.usize(..3)];
        bytes.truncate(if rng.u8(..4) == 0 { at.max(1) } else { usize::MAX });
        bytes
    });
    for bytes in mangled {
        let path = scratch.0.path().join("file");
        fs::write(&path, bytes).unwrap();
        let Ok(accounts) = Accounts::read(&[&path], ReadOptions::default()) else { continue };
        let mut quick = accounts.hashes.iter().filter(|hash| hash.cost().seconds < 0.005);
        assert!(!accounts.list.is_empty() && !quick.any(|hash| hash.matches(b"wrong")));
        refused += usize::from(matches!(accounts.list[0].credential, Credential::Untestable(_)));
    }
    assert!((rounds / 10..rounds).contains(&refused), "{refused}");
}
