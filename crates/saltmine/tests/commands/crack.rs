use crate::scratch::{Scratch, crypt};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

#[test]
fn awkward_passwords_survive_the_store_and_reuse_as_a_wordlist() {
    let passwords: [&[u8]; 6] = [b"a:b", b"space ", b"\xff", b"$HEX[41]", b"", b"#hash"];
    let line = |(i, password)| format!("u{i}:{}\n", crypt(password, "$1$salt"));
    let scratch = Scratch::new()
        .with("hashes", passwords.iter().enumerate().map(line).collect::<String>())
        .with("words", b"\xef\xbb\xbfa:b\r\nspace \r\n\xff\r\n$HEX[244845585b34315d]\r\n\r\n#hash");
    let expected =
        ["u0:a:b", "u1:space ", "u2:$HEX[ff]", "u3:$HEX[244845585b34315d]", "u4:", "u5:#hash"];
    let crack = scratch.run("crack hashes --wordlist words");
    assert_eq!((crack.code, crack.sorted_lines()), (0, expected.to_vec()));
    assert_eq!(scratch.run("show hashes").sorted_lines(), expected);

    let scratch = scratch.with("again", expected.map(|line| &line[3..]).join("\n"));
    assert_eq!(scratch.run("crack hashes --wordlist again --state other").sorted_lines(), expected);
}

#[test]
fn a_huge_line_is_skipped_and_counted_and_a_long_one_is_tried() {
    let long = "y".repeat(511);
    let scratch = Scratch::new()
        .with("hashes", format!("a:{}\nb:{}", crypt(&long, "$1$a"), crypt("x", "$1$b")))
        .with("words", format!("{}\n{long}\n", "x".repeat(1 << 20)));
    let crack = scratch.run("crack hashes --wordlist words");
    assert_eq!((crack.code, crack.out), (1, format!("a:{long}\n")));
    assert!(crack.err.contains("Skipped 1 guess"));
}

#[test]
fn descrypt_cuts_long_guesses_and_says_so() {
    let scratch = Scratch::new().with("hashes", "abJnggxhB/yWI");
    let crack = scratch.run("crack hashes --mask password12?d");
    assert_eq!(crack.out, "abJnggxhB/yWI:password\n");
    assert!(crack.err.contains("only the first 8"));
}

#[test]
fn a_gpu_that_is_not_there_gets_a_plain_message() {
    let scratch = Scratch::new().with("hashes", "abJnggxhB/yWI");
    for device in ["cuda:99", "opencl:99"] {
        let crack = scratch.run(&format!("crack hashes --mask ?d --device {device}"));
        assert!(crack.code == 2 && crack.err.contains("error: "), "{}", crack.err);
    }
}

#[test]
fn the_cpu_takes_over_from_a_gpu_that_fails() {
    let scratch = Scratch::new().with("hashes", "abJnggxhB/yWI");
    let mut command = scratch.command("crack hashes --mask passwor?l --device opencl --cache cold");
    // This makes PoCL's compiler refuse every kernel.
    let output = command.env("POCL_EXTRA_BUILD_FLAGS", "-Du32=").output().unwrap();
    assert_eq!(output.stdout, b"abJnggxhB/yWI:password\n");
    assert!(String::from_utf8_lossy(&output.stderr).contains("other devices take over"));
}

#[test]
fn a_hopeless_attack_says_so_and_sigterm_keeps_what_it_found() {
    let hashes = format!("a:{}\nb:{}", crypt("0".repeat(20), "$1$a"), crypt("x", "$1$b"));
    let scratch = Scratch::new().with("hashes", hashes);
    let mut command = scratch.command(&format!("crack hashes --mask {}", "?d".repeat(20)));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.any(|note| note.contains("1.0e20 guesses")));
    assert!(notes.any(|note| note.contains("over 1,000 years")));
    Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(scratch.run("show hashes").out, format!("a:{}\n", "0".repeat(20)));
}

#[test]
fn standard_input_reaches_every_scheme_and_cost() {
    let settings = ["ab", "$1$a", "$5$rounds=1000$a"];
    let scratch = Scratch::new().with(
        "hashes",
        settings.map(|setting| format!("a:{}", crypt("2999!", setting))).join("\n"),
    );
    let crack = scratch.shell("seq 3000 | gzip | saltmine crack hashes --wordlist - --mask '!'");
    assert_eq!((crack.code, &crack.out[..]), (0, "a:2999!\na:2999!\na:2999!\n"));
}

#[test]
fn a_password_that_was_hashed_in_latin_1_is_found_from_utf_8() {
    let scratch = Scratch::new()
        .with("hashes", format!("a:{}", crypt(b"Caf\xe9\xa3", "$1$a")))
        .with("words", "я\ncafé")
        .with("rules", "c");
    let crack =
        scratch.run("crack hashes -w words -r rules --mask ?1 -1 $£ --password-encoding latin1");
    assert!(
        crack.out == "a:$HEX[436166e9a3]\n" && crack.err.contains("Skipped 2 guesses"),
        "{}",
        crack.err
    );
}

#[test]
fn candidates_prints_an_attack_from_any_position() {
    let scratch = Scratch::new().with("words", "a\nb").with("more", "-\n$HEX[ff]");
    assert_eq!(
        scratch.run("candidates -w words --combine more").out,
        "a-\n$HEX[61ff]\nb-\n$HEX[62ff]\n"
    );
    assert_eq!(
        scratch
            .run("candidates -w words --mask ?d?d --increment --mask-first --skip 9 --limit 2")
            .out,
        "9a\n00a\n"
    );
    assert_eq!(scratch.run("candidates -w words --words acme").code, 2);
}
