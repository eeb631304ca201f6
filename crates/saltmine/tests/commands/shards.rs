use crate::resume::kill_after;
use crate::scratch::{Scratch, crypt, hashes};
use serde_json::{Value, json};
use std::time::Duration;

const STRONG: &str = "k8#Qz!v2-x";

#[test]
fn shards_make_each_guess_once_and_share_the_load() {
    let words: String = (0..700).map(|n| format!("{}{n}\n", "w".repeat(n % 9))).collect();
    let scratch = Scratch::new().with("hashes", hashes(&[("a", STRONG)])).with("words", words);
    for (attack, size) in [("--mask ?d?d?d?d", 10_000), ("--wordlist words --mask ?d", 7000)] {
        let shares = [1, 2, 3, 4].map(|shard| {
            let part = scratch.run(&format!("crack hashes {attack} --shard {shard}/4 --json"));
            assert!(
                part.json()["shard"] == format!("{shard}/4") && part.err.contains("only a part")
            );
            part.json()["hashes"].as_u64().unwrap()
        });
        assert_eq!(shares.iter().sum::<u64>(), size);
        assert!(shares[0] - shares[3] < size / 4 / 50, "{shares:?}");
    }
    let first = scratch.run("candidates --mask ?d?d --shard 2/4 --limit 3");
    assert_eq!(first.out, "01\n05\n09\n");
}

#[test]
fn a_merged_audit_says_what_one_run_says_once_no_shard_is_missing() {
    // Common, the account's own, changed from another's, and one that holds.
    let accounts = [
        ("a", "123456"),
        ("b", "dragon"),
        ("zorvath", "zorvath1"),
        ("c", "zorvath2"),
        ("d", STRONG),
    ];
    let scratch = Scratch::new().with("shadow", hashes(&accounts));
    let audit = "audit shadow --guesses 3001 --month 2027-01 --json";
    let single = scratch.run(&format!("{audit} --state single"));
    assert_eq!(single.each("status"), ["weak", "weak", "weak", "weak", "held"]);

    [1, 4].iter().for_each(|shard| _ = scratch.run(&format!("{audit} --shard {shard}/4")));
    let early = scratch.run("merge --json --report early.html");
    assert_eq!(early.json()["shards"]["missing"], json!([2, 3]));
    assert!(early.json()["end"] == "incomplete" && !early.each("status").contains(&"held".into()));
    assert!(scratch.read("early.html").contains("Shards 2-3 of 4 are missing"));

    [2, 3].iter().for_each(|shard| _ = scratch.run(&format!("{audit} --shard {shard}/4")));
    let merged = scratch.shell("SALTMINE_STATE=$PWD/state; cd / && saltmine merge --json");
    assert_eq!((merged.code, merged.each("status")), (1, single.each("status")));
    assert_eq!(
        (merged.each("reason"), &merged.each("guesses")[4]),
        (single.each("reason"), &json!(3001))
    );
    assert_eq!(scratch.run("merge shadow --json").json()["accounts"], merged.json()["accounts"]);
    assert_eq!(scratch.run("report --json").each("guesses"), merged.each("guesses"));

    let scratch = scratch.with("shadow", hashes(&[("a", "123456"), ("e", "123456")]));
    let changed = scratch.run("merge");
    assert!(changed.out.contains("1 weak, 1 untested") && changed.out.contains("have changed"));
}

#[test]
fn a_salt_that_one_shard_solves_is_dropped_by_the_others_and_forgotten_with_its_file() {
    let scratch = Scratch::new().with("hashes", hashes(&[("a", "000"), ("b", STRONG)]));
    let hashed = |shard: &str| -> Value {
        scratch.run(&format!("crack hashes --mask ?d?d?d --json --shard {shard}")).json()["hashes"]
            .clone()
    };
    hashed("1/2");
    assert_eq!(hashed("2/2"), 500);
    assert_eq!(scratch.run("show hashes").out, "a:000\n");
    assert_eq!(scratch.shell("find state -perm /077 ! -name lock").out, "");
    assert!(scratch.run("forget hashes").out.contains("1 sharded job"));
    assert_eq!(scratch.shell("saltmine show hashes; ls state/shards").out, "");
}

#[test]
fn shards_that_shared_no_folder_are_merged_and_their_lm_halves_joined() {
    // The halves of "password" are PASSWOR and D.
    let dump = "u:1:e52cac67419a9a224a3b108f3fa6cb6d:8846f7eaee8fb117ad06bdd830b7586c:::";
    let scratch = Scratch::new().with("dump", dump).with("words", "passwor\nd\n");
    for shard in [1, 2] {
        let part =
            scratch.run(&format!("crack dump --wordlist words --shard {shard}/2 --state s{shard}"));
        assert_eq!((part.code, &part.out[..]), (1, ""));
    }
    assert!(scratch.run("merge s1").err.contains("Shard 2 of 2 is missing"));
    let merged = scratch.run("merge s1 s2");
    assert_eq!((merged.code, &merged.out[..]), (0, "u:password\n"));
}

#[test]
fn a_killed_shard_is_missing_until_it_has_gone_on_from_where_it_was() {
    let scratch = Scratch::new().with("hashes", crypt(STRONG, "$1$salt"));
    let crack = "crack hashes --mask ?l?l?l?l?l?l?l --threads 1 --time 1h --shard 2/2";
    assert!(kill_after(&scratch, crack, Duration::from_secs(3)));
    assert_eq!(scratch.run("merge --json").json()["shards"]["missing"], json!([1, 2]));
    assert!(scratch.run("resume --time 100ms").err.contains("1 hash went on"));
    assert_eq!(scratch.run("merge --json").json()["shards"]["missing"], json!([1]));
}

#[test]
fn only_auto_reads_the_schedulers_environment() {
    let scratch = Scratch::new().with("hashes", hashes(&[("a", "7")]));
    let crack = "JOB_COMPLETION_INDEX=0 SALTMINE_SHARDS=2 saltmine crack hashes --mask '?d'";
    assert!(scratch.shell(&format!("{crack} --shard auto")).err.contains("shard 1/2"));
    assert_eq!(scratch.run("merge").code, 1);
    assert_eq!(scratch.shell(crack).out, "a:7\n");
    for shard in ["0/4", "5/4", "1/0", "2", "1/100001", "auto"] {
        assert_eq!(scratch.run(&format!("crack hashes --mask ?d --shard {shard}")).code, 2);
    }
}

#[test]
fn shards_and_their_merge_work_on_a_folder_without_locks() {
    let scratch = Scratch::new().with("file", hashes(&[("a", "dragon"), ("b", "k8#Qz!v2-x")]));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/no_locks.c");
    let merged = scratch.shell(&format!(
        "cc -shared -fPIC -o no_locks.so '{source}' && export LD_PRELOAD=$PWD/no_locks.so && ! flock file true && \
         for shard in 1 2; do saltmine audit file --guesses 2000 --shard $shard/2 >/dev/null; done; saltmine merge --json"
    ));
    assert_eq!(merged.each("status"), ["weak", "held"]);
    assert_eq!(scratch.run("show file").out, "a:dragon\n");
}
