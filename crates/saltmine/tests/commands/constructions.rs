//! Tables that an application hashed in its own way.

use crate::scratch::Scratch;
use sha2::{Digest, Sha256};

const AUDIT: &str = "audit users.csv --guesses 200 --json --device cpu";
const STRONG: &str = "vQ7rLm2xTn9KcB4wYs8H";

fn sha256(message: String) -> String {
    hex::encode(Sha256::digest(message))
}

/// The accounts `ann`, who has `password`, and `zora`.
fn table(password: &str, hash: impl Fn(&str, &str) -> String) -> Scratch {
    let (ann, zora) = (hash(password, "k3Yq"), hash(STRONG, "Zp81"));
    Scratch::new()
        .with("users.csv", format!("login,salt,password\nann,k3Yq,{ann}\nzora,Zp81,{zora}\n"))
}

#[test]
fn a_usual_one_is_found_and_named() {
    let audit =
        table("letmein", |password, salt| sha256(sha256(password.into()) + salt)).run(AUDIT);
    assert_eq!(audit.each("status"), ["weak", "held"]);
    assert_eq!(audit.each("scheme"), ["sha256(sha256(password).salt)"; 2]);
}

#[test]
fn without_an_opened_account_only_a_known_password_settles_it() {
    let scratch = table("Nw5cXh9TbK2mRj7L", |password, salt| sha256(format!("{salt}{password}")));
    assert_eq!(scratch.run(AUDIT).each("status"), ["untested"; 2]);
    let wrong = scratch.run(&format!("{AUDIT} --known zora:other"));
    assert!(wrong.code == 2 && wrong.err.contains("no known construction"), "{}", wrong.err);
    assert!(
        scratch
            .run(&format!("{AUDIT} --known nobody:x"))
            .err
            .contains("no account is called nobody")
    );
    let audit = scratch.run(&format!("{AUDIT} --known zora:{STRONG}"));
    assert_eq!(audit.each("status"), ["held"; 2]);
    assert!(
        audit.err.contains("sha256(salt.password)") && !(audit.out + &audit.err).contains(STRONG)
    );
    assert!(scratch.stored([STRONG]).is_empty());
}

#[test]
fn a_known_password_shows_the_number_of_iterations() {
    let looped = |password: &str, salt: &str| {
        (0..777).fold(format!("{salt}{password}"), |last, _| sha256(last))
    };
    let audit = table("letmein", looped).run(&format!("{AUDIT} --known zora:{STRONG}"));
    assert_eq!(audit.each("status"), ["weak", "held"]);
    assert_eq!(audit.each("scheme")[0], "repeat(777,sha256(salt.password),sha256(last))");
}

#[test]
fn a_pepper_is_used_and_never_shown_and_another_shares_no_progress() {
    let scratch = table("letmein", |password, salt| sha256(format!("{salt}pepper-1{password}")));
    let with =
        |pepper: &str| scratch.run(&format!("{AUDIT} --scheme sha256(salt.'{pepper}'.password)"));
    assert_ne!(with("pepper-2").each("status")[0], "weak");
    let audit = with("pepper-1");
    assert_eq!(audit.each("status"), ["weak", "held"]);
    assert!(!(audit.out + &audit.err).contains("pepper-1"));
}
