//! What the store and the outputs give away.

use crate::scratch::{Scratch, crypt, hashes};

const STRONG: &str = "k8#Qz!v2-x";

#[test]
fn a_default_audit_seals_passwords_names_and_hints() {
    let nt = |name: &str, password: &str| format!("{name}:{}\n", crypt(password, "$3$"));
    let scratch = Scratch::new()
        .with("shadow", hashes(&[("zyxann", "sunshine"), ("zyxbob", STRONG)]))
        .with("domain", nt("zyxeve", "qzjhint1") + &nt("zyxida", STRONG));
    let audit = "audit shadow domain --like qzjhint2 --words qzjword --json";
    assert_eq!(
        scratch.run(&format!("{audit} --guesses 3000")).each("status"),
        ["weak", "held", "weak", "held"]
    );
    let interrupted = format!(
        "saltmine {audit} 2>log & until grep -qs Using log; do sleep 0.02; done; kill $!; wait $!"
    );
    assert_eq!(scratch.shell(&interrupted).code, 130);
    for shard in ["1/2", "2/2"] {
        scratch.run(&format!("{audit} --guesses 3000 --shard {shard}"));
    }
    assert_eq!(scratch.run("merge --json").each("status"), ["weak", "held", "weak", "held"]);
    assert_eq!(scratch.stored(["sunshine", "zyx", "qzj", "$1$", "common password"]), [""; 0]);

    assert_eq!(scratch.run("show shadow domain").out, "zyxann:sunshine\nzyxeve:qzjhint1\n");
    assert!(scratch.run("export shadow").out.ends_with(":sunshine\n"));
    let blind = scratch.run("export");
    assert!(blind.out.is_empty() && blind.err.contains("more are sealed under their hashes"));
    assert!(scratch.run("resume --list").out.contains("--like=SEALED"));
    assert_eq!(scratch.run("resume --time 1s").code, 1);

    scratch.run("audit shadow --guesses 1 --keep-passwords");
    assert!(scratch.run("export").out.ends_with(":sunshine\n"));
}

#[test]
fn a_sealed_mask_resumes_while_its_hashes_are_there() {
    let file = hashes(&[("a", "qzj-90817"), ("b", STRONG)]);
    let scratch = Scratch::new().with("file", &file);
    scratch.run("crack file --mask qzj-?d?d?d?d?d --time 1ms --no-store-passwords --device cpu");
    assert_eq!(scratch.stored(["qzj"]), [""; 0]);
    let scratch = scratch.with("file", hashes(&[("c", STRONG)]));
    assert!(scratch.run("resume").err.contains("its files no longer hold"));
    let scratch = scratch.with("file", file.lines().next().unwrap());
    assert_eq!(scratch.run("resume --time 10m").out, "a:qzj-90817\n");
    assert!(scratch.run("resume --list").err.contains("no unfinished run"));
}

#[test]
fn a_password_dies_with_its_hash_unless_it_is_kept_or_the_old_file_is_given() {
    let next_month = |flags: &str, files: &str| {
        let old = hashes(&[("a", "qzjxkv7")]);
        let scratch = Scratch::new().with("shadow", &old).with("old", old);
        scratch.run(&format!("audit shadow --words qzjxkv7 --guesses 100{flags}"));
        let scratch = scratch.with("shadow", format!("a:{}", crypt("qzjxkv8", "$1$new")));
        let audit = scratch.run(&format!("audit {files} --time 1s --json --device cpu"));
        assert_eq!(audit.each("change")[0], "password-changed");
        audit.each("status")[0] == "weak"
    };
    assert!(
        !next_month("", "shadow")
            && next_month("", "shadow old")
            && next_month(" --keep-passwords", "shadow")
    );
}

#[test]
fn removed_accounts_are_named_by_the_hashes_that_are_left() {
    let line = |number: usize| format!("u{number}:{}\n", crypt(format!("{STRONG}{number}"), "$3$"));
    let scratch = Scratch::new().with("file", String::from_iter((0..40).map(line)));
    scratch.run("audit file --guesses 1");
    let scratch = scratch.with("file", String::from_iter((1..40).map(line)));
    assert_eq!(
        scratch.run("audit file --guesses 1 --json").json()["changes"]["removed_names"][0],
        "u0"
    );
}

#[test]
fn no_output_replaces_an_input_or_the_store() {
    let scratch =
        Scratch::new().with("in.csv", hashes(&[("a", "123456")])).with("list.csv", "a\nb\n");
    scratch.run("audit in.csv --guesses 9 --keep-passwords");
    scratch.shell(
        "ln -s state/saltmine.db soft.json; ln state/saltmine.db hard.json; ln in.csv twin.csv",
    );
    let before = [scratch.read("in.csv"), scratch.read("list.csv")];
    for command in [
        "report in.csv --report soft.json",
        "report in.csv --report hard.json",
        "report in.csv --report twin.csv",
        "audit in.csv --train list.csv --report list.csv",
        "export --output state/saltmine.db",
        "export --output in.csv",
    ] {
        let refused = scratch.run(command);
        assert!(
            refused.code == 2 && refused.err.contains("writing it would"),
            "{command}: {}",
            refused.err
        );
    }
    assert!(
        before == [scratch.read("in.csv"), scratch.read("list.csv")]
            && scratch.run("show in.csv").out == "a:123456\n"
    );
}

#[test]
fn a_store_or_a_pot_file_that_others_can_read_is_made_private() {
    let scratch = Scratch::new().with("file", hashes(&[("a", "123456")])).with("pot", "");
    scratch.run("audit file --guesses 9");
    let line = "chmod -R go+rX state pot; saltmine export file -o pot; stat -c %a state state/saltmine.db pot";
    assert_eq!(scratch.shell(line).out, "700\n600\n600\n");
}

#[test]
#[ignore = "needs root, to make another user's files; tools/test runs it as root"]
fn nothing_is_written_where_another_user_points_or_can_read() {
    let scratch = Scratch::new().with("file", hashes(&[("a", "123456")])).with("victim", "kept");
    scratch.run("audit file --guesses 9");
    let planted = "ln -s victim out.csv && ln -s . up && mkfifo pipe.csv && touch pot && cp -r state theirs && \
                   chown -h 65534 out.csv up pipe.csv pot theirs/saltmine.db";
    assert_eq!(scratch.shell(planted).code, 0);
    for command in [
        "report file --report out.csv",
        "report file --report up/new.csv",
        "report file --report pipe.csv",
        "export file --output out.csv",
        "export file --output pot",
        "show file --state up/state",
        "show file --state theirs",
    ] {
        let refused = scratch.run(command);
        assert!(
            refused.code == 2 && refused.err.contains("another user"),
            "{command}: {}",
            refused.err
        );
    }
    assert_eq!([scratch.read("victim"), scratch.read("pot")], ["kept", ""]);
}

#[test]
fn a_crash_leaves_no_core() {
    let scratch = Scratch::new().with("file", hashes(&[("a", STRONG)]));
    let line = "ulimit -Sc \"$(ulimit -Hc)\"; saltmine audit file 2>log & until grep -qs Using log; do sleep 0.02; done; \
                grep core /proc/$!/limits; kill $!; wait";
    assert_eq!(Vec::from_iter(scratch.shell(line).out.split_whitespace())[4..6], ["0", "0"]);
}

#[test]
fn an_anonymous_report_is_the_same_for_any_order_of_the_file() {
    let lines = [("a", "dragon"), ("b", STRONG), ("c", "123456"), ("d", "dragon"), ("e", "123456")]
        .map(|account| hashes(&[account]));
    let report = |order: [usize; 5]| {
        let scratch =
            Scratch::new().with("file", String::from_iter(order.map(|place| &*lines[place])));
        scratch.run("audit file --guesses 1000 --anonymise --report out.csv");
        scratch.read("out.csv")
    };
    assert_eq!(report([0, 1, 2, 3, 4]), report([4, 1, 3, 2, 0]));
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/locked.rar");
    let audit =
        Scratch::new().shell(&format!("saltmine audit '{archive}' --guesses 1 --anonymise --json"));
    assert!(audit.each("line")[0].is_null() && audit.each("opens")[0].is_null());
}

#[test]
fn no_output_has_a_control_that_could_reorder_or_command_a_terminal() {
    const CONTROLS: &str = "\u{9b}\u{202e}\u{2067}\u{200f}\u{61c}\u{7f}";
    let password = format!("p{CONTROLS}");
    let scratch = Scratch::new()
        .with(&format!("f{CONTROLS}"), format!("n{CONTROLS}:{}", crypt(&password, "$1$salt")))
        .with("words", password);
    let commands = [
        "crack f* -w words",
        "crack f* -w words --json",
        "show f*",
        "show f* --json",
        "identify f*",
        "identify f* --json",
        "audit f* --guesses 1 --show-passwords --report out.html --report out.csv --report out.json",
        "export f* --format john",
        "candidates -w words",
        "forget f*",
    ];
    let all = scratch
        .shell(
            &(commands.map(|command| format!("saltmine {command} 2>&1; ")).concat() + "cat out.*"),
        )
        .out;
    assert!(
        all.matches("202e").count() > 12 && !all.contains(|letter| CONTROLS.contains(letter)),
        "{all}"
    );
    let report: serde_json::Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
    assert_eq!(report["accounts"][0]["name"], format!("n{CONTROLS}"));
}
