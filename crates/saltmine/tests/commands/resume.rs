use crate::scratch::{Scratch, crypt, hashes};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

/// Starts a command, and kills it some time after it has begun to hash. Returns whether it had to.
pub fn kill_after(scratch: &Scratch, arguments: &str, time: Duration) -> bool {
    let mut child =
        scratch.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    notes.find(|note| note.as_ref().unwrap().starts_with("Using"));
    let has_ended = (0..20).any(|_| {
        std::thread::sleep(time / 20);
        child.try_wait().unwrap().is_some()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    !has_ended
}

#[test]
fn kills_at_any_moment_lose_no_password() {
    let words: Vec<String> = (0..60).map(|n| format!("{}{n}", "w".repeat(n % 9))).collect();
    let rules: String = (0..10).map(|digit| format!("${digit}\n")).collect();
    // Planted all along, under many salts, so that a kill lands part-way through both.
    let password = |n: usize| format!("{}{}", words[n * 7 % 60], n * 3 % 10);
    let lines: Vec<String> = (0..120)
        .map(|n| format!("u{n}:{}", crypt(password(n), &format!("$6$rounds=2000${n}"))))
        .collect();
    let mut expected: Vec<String> = (0..120).map(|n| format!("u{n}:{}", password(n))).collect();
    expected.sort();
    let mut rng = fastrand::Rng::with_seed(1);
    for attack in ["--rules rules", "--mask ?d"] {
        let scratch = Scratch::new()
            .with("hashes", lines.join("\n"))
            .with("words", words.join("\n"))
            .with("rules", &rules);
        let mut command = format!("crack hashes --wordlist words {attack} --device cpu");
        for round in 0.. {
            if !kill_after(&scratch, &command, Duration::from_millis(rng.u64(..1500) + 300 * round))
            {
                break;
            }
            command = "resume".into();
        }
        assert_eq!(scratch.run("show hashes").sorted_lines(), expected);
        assert!(scratch.run("resume").err.contains("no unfinished run"));
    }
}

#[test]
fn a_resumed_run_skips_what_is_done_unless_the_wordlist_has_changed() {
    let scratch = Scratch::new().with("hashes", hashes(&[("a", "b0000000")])).with("words", "a\n");
    let first = scratch.run("crack hashes --wordlist words --mask ?d?d?d?d?d?d?d --time 2s --json");
    assert!(first.json()["end"] == "out-of-time" && first.err.contains("saltmine resume"));
    assert_eq!(scratch.run("resume --list --json").json()["runs"].as_array().unwrap().len(), 1);
    let second = scratch.shell("SALTMINE_STATE=$PWD/state; cd / && saltmine resume --time 100ms");
    assert!(second.code == 1 && second.err.contains("1 hash went on"), "{}", second.err);

    let third = scratch.with("words", "b\n").run("resume --time 1m");
    assert!(
        third.code == 0 && third.err.contains("has changed") && !third.err.contains("went on"),
        "{}",
        third.err
    );
}

#[test]
fn a_killed_audit_is_finished_by_resume_with_its_report() {
    let scratch = Scratch::new().with("shadow", hashes(&[("a", "123456"), ("b", "k8#Qz!v2-x")]));
    assert!(kill_after(
        &scratch,
        "audit shadow --time 1h --report out.csv",
        Duration::from_secs(3)
    ));
    let resumed = scratch.run("resume --time 1s --json");
    assert_eq!((resumed.code, resumed.each("status")), (1, vec!["weak".into(), "held".into()]));
    assert_eq!((scratch.read("out.csv").lines().count(), scratch.run("resume").code), (3, 2));
}

#[test]
fn ctrl_c_at_a_terminal_saves_and_names_outside_ascii_come_through() {
    let typist = "import os, pty
child, terminal = pty.fork()
if not child: os.execvp('saltmine', 'saltmine crack тень --mask пароль?d?d?d?d?d?d?d?d --device cpu'.split())
seen = b''
while 'Zoë:пароль00000007'.encode() not in seen: seen += os.read(terminal, 99)
os.write(terminal, b'\\x03')
while b'resume' not in seen: seen += os.read(terminal, 99)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))";
    let accounts =
        format!("Zoë:{}\n{}", crypt("пароль00000007", "$1$a"), hashes(&[("bob", "k8#Qz")]));
    let scratch = Scratch::new().with("тень", accounts).with("type.py", typist);
    assert_eq!(scratch.ok("timeout 60 python3 type.py"), "130\n");
    assert_eq!(scratch.run("show тень").out, "Zoë:пароль00000007\n");
    assert!(scratch.run("resume --list").out.contains("crack тень"));
}
