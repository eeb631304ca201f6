use crate::scratch::{Scratch, crypt, hashes};

#[test]
fn verdicts_can_be_kept_without_their_passwords() {
    let scratch = Scratch::new()
        .with("shadow", hashes(&[("a", "sunshine"), ("b", "qzjxkv7")]))
        .with("words", "qzjxkv7");
    assert_eq!(scratch.run("crack shadow -w words --no-store-passwords").out, "b:qzjxkv7\n");
    let audit = scratch.run("audit shadow --time 3s --json --no-store-passwords");
    assert!(
        audit.each("status") == ["weak"; 2]
            && scratch.run("report --json").each("status") == ["weak"; 2]
    );
    assert!(
        ["sunshine", "qzjxkv7", "$1$"]
            .iter()
            .all(|secret| !scratch.read("state/saltmine.db").contains(secret))
    );
    assert_eq!(scratch.run("show shadow").out, "");
    scratch.run("crack shadow -w words");
    assert_eq!(scratch.run("show shadow").out, "b:qzjxkv7\n");
}

const AWKWARD: [&[u8]; 5] = [b"a:b", b"space ", b"\xff\xfe", "pässwörd".as_bytes(), b"$HEX[41]"];

fn awkward() -> (Scratch, Vec<String>) {
    let texts: Vec<String> = AWKWARD.iter().map(|password| crypt(password, "$1$salt")).collect();
    (
        Scratch::new().with(
            "hashes",
            texts.iter().enumerate().map(|(i, text)| format!("u{i}:{text}\n")).collect::<String>(),
        ),
        texts,
    )
}

#[test]
fn imported_passwords_are_checked() {
    let (scratch, texts) = awkward();
    let bcrypt = crypt("x", "$2y$04$abcdefghijklmnopqrstuu");
    let lines = [
        format!("\u{feff}{}:a:b", texts[0]),
        format!("{}:zyxwrong", texts[1]),
        format!("{}:$HEX[fffe]\r\n", texts[2]),
        format!("{}:$HEX[41]", texts[4]),
        "5f4dcc3b5aa765d61d8327deb882cf99:passwort".into(),
        format!("{}:x", bcrypt.replace("$2y$", "$2a$")),
    ];
    let scratch = scratch.with("pot", lines.join("\r\n")).with("more", format!("b:{bcrypt}"));
    let import = scratch.run("import pot");
    assert_eq!(
        (import.code, &import.out[..]),
        (1, "pot: 4 checked and stored, 0 known already, 2 refused.\n")
    );
    assert!(
        import.err.contains("pot:2: the password does not")
            && import.err.contains("pot:6: the password does not")
            && !import.err.contains("zyxwrong")
    );
    assert_eq!(
        scratch.run("show hashes more").out,
        "u0:a:b\nu2:$HEX[fffe]\nu4:$HEX[244845585b34315d]\nb:x\n"
    );
    assert!(scratch.run("import pot").out.contains("0 checked and stored, 4 known"));
}

#[test]
fn hashcat_reads_what_is_exported_and_johns_form_is_plain() {
    let (scratch, _) = awkward();
    let scratch =
        scratch.with("words", AWKWARD.map(saltmine_candidates::escape::in_hex).join("\n"));
    assert_eq!(scratch.run("crack hashes -w words").code, 0);
    let shown = scratch.shell("saltmine export -o hashcat.pot && hashcat -m 500 --username --show --potfile-path hashcat.pot --outfile-format 2 hashes");
    let expected = [
        "u0:$HEX[613a62]",
        "u1:space ",
        "u2:$HEX[fffe]",
        "u3:$HEX[70c3a4737377c3b67264]",
        "u4:$HEX[244845585b34315d]",
    ];
    assert_eq!(shown.sorted_lines(), expected, "{}", shown.err);

    let john = "saltmine export hashes --format john -o john.pot && saltmine import john.pot --state other && stat -c %a john.pot";
    assert!(
        scratch
            .shell(john)
            .out
            .ends_with("5 checked and stored, 0 known already, 0 refused.\n600\n")
    );
    assert!(
        scratch.read("john.pot").contains(":a:b\n")
            && scratch.read("john.pot").contains(":pässwörd\n")
    );
}

#[test]
fn a_full_disk_loses_no_result() {
    let passwords: Vec<String> = (0..1500).map(|n| format!("{}{n:04}", "p".repeat(40))).collect();
    let lines: Vec<String> =
        passwords.iter().map(|password| format!("u:{}", crypt(password, "$1$salt"))).collect();
    let scratch = Scratch::new()
        .with("hashes", lines.join("\n"))
        .with("words", passwords.join("\n"))
        .with("out.html", "last month's");
    // A limit on the size of files fails writes as a full disk does.
    let crack = scratch.shell("ulimit -f 200; saltmine crack hashes -w words --device cpu");
    assert!(crack.code == 2 && crack.err.contains("not all stored"), "{}", crack.err);
    assert_eq!(crack.out.lines().count(), 1500);
    assert_eq!(
        (scratch.run("resume").code, scratch.run("show hashes").out.lines().count()),
        (0, 1500)
    );

    let report = scratch.shell("ulimit -f 20; saltmine report hashes --report out.html");
    assert!(
        report.code == 2
            && report.out.contains("1,500 weak")
            && scratch.read("out.html") == "last month's"
    );
}

#[test]
fn when_both_the_store_and_the_report_fail_both_are_said() {
    let lines = (0..1500).map(|n| format!("u{n}:{}\n", crypt(format!("u{n}"), "$1$salt")));
    let scratch = Scratch::new().with("hashes", String::from_iter(lines));
    let audit = scratch
        .shell("ulimit -f 150; saltmine audit hashes --guesses 1 --device cpu --report out.json");
    assert!(audit.code == 2 && audit.out.contains("1,500 weak"), "{}", audit.err);
    assert!(
        audit.err.contains("out.json was not written") && audit.err.contains("not all stored"),
        "{}",
        audit.err
    );
}
