//! Offline copies of Pwned Passwords.

use crate::scratch::{Scratch, nt, pwdump};
use serde_json::json;

const LEAKED: [(&str, u64); 3] = [("k8#Qz!v2-a", 3), ("k8#Qz!v2-b", 217), ("k8#Qz!v2-c", 48_213)];

fn accounts() -> Scratch {
    let passwords = LEAKED.iter().map(|leaked| leaked.0).chain(["k8#Qz!v2-safe"]);
    let lines = passwords.enumerate().map(|(i, own)| pwdump(&format!("u{i}"), 1000 + i, own));
    Scratch::new().with("dump", String::from_iter(lines))
}

/// The sorted lines of a copy with `wanted` and so many `others`.
fn copy(others: usize, wanted: impl IntoIterator<Item = (String, u64)>) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(5);
    let mut all = Vec::from_iter((0..others).map(|_| (random.u128(..), random.u64(1..3000))));
    all.extend(
        wanted.into_iter().map(|(hex, count)| (u128::from_str_radix(&hex, 16).unwrap(), count)),
    );
    all.sort_unstable();
    all.into_iter().map(|(digest, count)| format!("{digest:032X}:{count}\r\n")).collect()
}

fn leaked() -> [(String, u64); 3] {
    LEAKED.map(|(password, count)| (nt(password), count))
}

const AUDIT: &str = "audit dump --guesses 1 --device cpu --json --breached";

#[test]
fn a_match_is_weak_and_its_count_is_told_only_with_the_passwords() {
    let scratch = accounts().with("copy", copy(500, leaked()).concat());
    let audit = scratch.run(&format!("{AUDIT} copy --report out.html --report out.csv"));
    assert_eq!(audit.each("status"), ["weak", "weak", "weak", "held"]);
    assert_eq!(
        audit.each("breached")[..3],
        ["under 10 times", "10 to 999 times", "1,000 times or more"]
    );
    assert_eq!((audit.code, &audit.json()["breached"][0]["problems"]), (1, &json!([])));
    for text in [audit.out, scratch.read("out.html"), scratch.read("out.csv")] {
        assert!(!text.contains("48,213") && !text.contains("48213"));
    }
    assert_eq!(
        scratch.run(&format!("{AUDIT} copy --show-passwords")).each("breached")[2],
        "48,213 times"
    );
    assert_eq!(scratch.run("report dump --json").each("status"), ["weak", "weak", "weak", "held"]);
}

#[test]
fn a_large_copy_is_searched_up_to_both_its_ends() {
    let lines = copy(900_000, []);
    let picked =
        Vec::from_iter((0..lines.len()).step_by(997).chain([1, lines.len() - 2, lines.len() - 1]));
    let row = |i: usize, hex: &str| format!("u{i}:{i}:aad3b435b51404eeaad3b435b51404ee:{hex}:::\n");
    let present = picked.iter().map(|&i| row(i, &lines[i][..32]));
    let absent = picked.iter().map(|&i| row(i + lines.len(), &format!("{}0000", &lines[i][..28])));
    let scratch = Scratch::new().with("dump", String::from_iter(present.chain(absent)));
    let scratch = scratch.with("copy", lines.concat().trim_end());
    let audit = scratch.run(&format!("{AUDIT} copy"));
    let statuses = audit.each("status");
    let (present, absent) = statuses.split_at(picked.len());
    assert!(present.iter().all(|own| own == "weak") && absent.iter().all(|own| own == "held"));
    assert_eq!(audit.json()["breached"][0]["problems"], json!([]));

    let cut = scratch.with("copy", lines[..850_000].concat()).run(&format!("{AUDIT} copy"));
    assert!(cut.err.contains("partial: about 6% of it"), "{}", cut.err);
}

#[test]
fn a_folder_of_ranges_is_read_and_said_to_be_partial() {
    let mut scratch = accounts();
    scratch.ok("mkdir copy");
    for line in copy(0, leaked()) {
        let padding = format!("{}:0\r\n", "0".repeat(27));
        scratch = scratch.with(&format!("copy/{}.txt", &line[..5]), padding + line[5..].trim());
    }
    let audit = scratch.run(&format!("{AUDIT} copy"));
    assert_eq!(audit.each("status"), ["weak", "weak", "weak", "held"]);
    assert!(audit.err.contains("it is partial"));
}

#[test]
fn a_faulty_copy_is_said_to_be_so_and_loses_no_match() {
    let sorted = copy(500, leaked());
    let reversed = String::from_iter(sorted.iter().rev().cloned());
    for (text, weak, problem) in [
        (reversed, 3, "it is unsorted"),
        (format!("\u{feff}{}<html>\n", sorted.concat().to_lowercase()), 3, "it is damaged"),
        (sorted.concat().replace(':', "00000000:"), 0, "the other hash, NT"),
    ] {
        let audit = accounts().with("copy", text).run(&format!("{AUDIT} copy"));
        assert!(audit.err.contains(problem), "{problem}: {}", audit.err);
        assert_eq!(audit.json()["summary"]["weak"], weak);
    }
    let refused = accounts().with("copy", "123456\npassword\n").run(&format!("{AUDIT} copy"));
    assert!(refused.code == 2 && refused.err.contains("copy: it is no copy of Pwned Passwords"));
}

#[test]
fn sha1_is_looked_up_in_each_of_its_spellings() {
    let scratch = Scratch::new();
    let hex = scratch.ok("printf 'k8#Qz!v2-a' | sha1sum | cut -c-40");
    let base64 = scratch.ok("printf 'k8#Qz!v2-a' | openssl sha1 -binary | base64");
    let scratch = scratch.with("dump", format!("a:{hex}b:{{SHA}}{base64}"));
    let scratch = scratch.with("copy", format!("{}:7\n", hex.trim().to_uppercase()));
    assert_eq!(scratch.run(&format!("{AUDIT} copy")).each("status"), ["weak", "weak"]);
}
