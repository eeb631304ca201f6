use crate::scratch::{Scratch, crypt, hashes};

const ODD_NAME: &str = "-it's $(touch pwned) `touch pwned` %j\n#SBATCH --hold \x1b[2J";

/// Submits a crack, an audit and a job that is refused. Kills one shard of the first, requeues another, and waits for all.
const SCENE: &str = r#"
set -eu
saltmine slurm crack --mask '?d?d?d?d' --threads 1 --shards 4 -- ./-it* >submitted
job=$(echo state/shards/*-4)
until grep -qs Using "$job/shard-2.log"; do sleep 0.02; done
pkill -KILL -f -- "--shard 2/4 .*--state=$PWD/state"
until grep -qs Using "$job/shard-3.log"; do sleep 0.02; done
scontrol requeue 1_3
SBATCH_ARRAY_INX=1 saltmine slurm audit shadow --guesses 500 --words zyxcorp --threads 1 --shards 2 --report audit.csv
saltmine slurm audit shadow --shards 3 --partition none || test ! -e state/shards/*-3/job.json
while [ -n "$(squeue --noheader)" ]; do sleep 0.3; done
sort "$job/result.txt" >merged
cat "$job"/*.log >logs
"#;

#[test]
fn on_a_real_slurm_a_killed_and_a_requeued_shard_lose_nothing() {
    let password = |n: usize| if n < 24 { format!("{:04}", n * 433 + 40) } else { "none".into() };
    let line = |n: usize| format!("u{n}:{}\n", crypt(password(n), &format!("$6$rounds=1000${n}")));
    let scratch = Scratch::new()
        .with(ODD_NAME, String::from_iter((0..26).map(line)))
        .with("shadow", hashes(&[("a", "Zyxcorp1"), ("b", "k8#Qz!v2-x")]))
        .with("scene", SCENE);
    let cluster = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools/slurm-on-loopback");
    let played = scratch.shell(&format!("'{cluster}' timeout 200 bash scene"));
    assert_eq!(played.code, 0, "{}", played.err);

    let single = scratch.shell("saltmine crack --mask '?d?d?d?d' --state single -- ./-it* | sort");
    assert_eq!((single.out.lines().count(), &single.out), (24, &scratch.read("merged")));
    let logs = scratch.read("logs");
    let starts =
        [1, 2, 3, 4].map(|shard| logs.matches(&format!("This is shard {shard}/4")).count());
    assert!(starts == [1, 2, 2, 1] && logs.contains("Merged all 4 shards"), "{logs}");
    assert!(!logs.contains("u1:0473") && !scratch.0.path().join("pwned").exists());
    assert_eq!(scratch.stored(["zyxcorp", "Zyxcorp"]), [""; 0]);
    let report = scratch.read("audit.csv");
    assert!(report.contains("\"weak\"") && report.contains("\"held\",500"), "{report}");
}

#[test]
fn printed_scripts_are_sound_keep_names_as_text_and_leave_nothing_behind() {
    let scratch = Scratch::new().with(ODD_NAME, hashes(&[("a", "123456")]));
    let flags = "--time 2h --gpus 2 --partition gpu --report out.html --sbatch=--qos=low --print";
    let printed = scratch.shell(&format!("saltmine slurm audit {flags} -- ./-it* | tee scripts"));
    let (array, merge) = printed.out.rsplit_once("#!/bin/bash").expect(&printed.err);
    for option in ["--array=1-4", "--gres=gpu:2", "--time=130", "--partition=gpu", "--qos=low"] {
        assert!(array.contains(&format!("\n#SBATCH {option}\n")), "{option}");
    }
    assert!(merge.contains("--report=out.html") && !array.contains("--report"));
    assert!(!printed.out.contains("\n#SBATCH --hold") && !printed.out.contains('\x1b'));
    let whole_nodes = |flags: &str| {
        scratch.shell(&format!("saltmine slurm audit --gpus 0 {flags} --print -- ./-it*")).out
    };
    assert!(whole_nodes("").contains("--exclusive\n#SBATCH --mem=0\n"));
    assert!(!whole_nodes("--sbatch=--mem-per-cpu=1G").contains("--mem=0"));
    assert!(whole_nodes("--sbatch=--mem-bind=local").contains("--mem=0"));
    let checked =
        scratch.shell("csplit -sz scripts '/^#!/' '{*}' && shellcheck xx0? && ! ls state");
    assert_eq!(checked.code, 0, "{}", checked.out);
}
