//! Reading and writing hashes, and the references.

use fastrand::Rng;
use saltmine_formats::{Hash, SCHEMES};

fn parse(text: &str) -> Hash {
    Hash::parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).0
}

fn refusal(text: &str) -> String {
    Hash::parse(text).expect_err(text).to_string()
}

fn assert_agrees(password: &[u8], setting: &str) {
    let text = xcrypt::crypt(password, setting).expect(setting);
    assert!(parse(&text).matches(password), "{text}");
    assert_eq!(parse(&text).to_string(), text.replace("rounds=5000$", ""));
}

#[test]
fn new_hashes_are_what_libxcrypt_makes() {
    let mut rng = Rng::with_seed(1);
    for scheme in SCHEMES.iter().filter(|scheme| scheme.vector.source.starts_with("libxcrypt")) {
        for length in [0, 1, 8, 9, 33, 72, 73, 200] {
            let password: Vec<u8> = (0..length).map(|_| rng.u8(1..)).collect();
            let hash = Hash::new(
                scheme,
                &password,
                scheme.new_setting(scheme.least_cost(), rng.u128(..).to_le_bytes()),
            );
            assert_eq!(xcrypt::crypt(&password, &hash.to_string()), Some(hash.to_string()));
        }
    }
}

/// libxcrypt lacks apr1. This is the example in Apache's "Password Formats".
#[test]
fn apr1_gives_apaches_published_hash() {
    assert!(parse("$apr1$r31.....$HqJZimcKQFAMYayBlzkrA/").matches(b"myPassword"));
}

#[test]
fn descrypt_counts_eight_bytes_of_seven_bits() {
    let hash = parse("abJnggxhB/yWI");
    assert!(
        hash.matches(b"password") && hash.matches(b"password123") && hash.matches(b"p\xe1ssword")
    );
    assert!(!hash.matches(b"passwor"));
    assert!(refusal("1$JnggxhB/yWI").contains("the salt is not"));
}

#[test]
fn bcrypt_counts_72_bytes_and_its_prefixes_differ_above_ascii() {
    let setting = "04$abcdefghijklmnopqrstuu";
    let hash = parse(&xcrypt::crypt(&[b'a'; 72], &format!("$2b${setting}")).unwrap());
    assert!(hash.matches(&[b'a'; 73]) && !hash.matches(&[b'a'; 71]));
    let cut_character = "€".repeat(23) + "ab€";
    for password in [
        b"plain",
        "aé".as_bytes(),
        b"\xff\xff\xa3",
        b"\xa3",
        b"\xff\xa334\xff\xff\xff\xa3345",
        cut_character.as_bytes(),
    ] {
        for prefix in ["$2a$", "$2b$", "$2x$", "$2y$"] {
            assert_agrees(password, &format!("{prefix}{setting}"));
        }
    }
}

#[test]
fn salts_may_be_empty_or_odd_and_are_cut_when_long() {
    assert!(parse("$1$$I2o9Z7NcvQAKp7wyCTlia0").matches(b"password"));
    for setting in ["$5$a+b=c$", "$6$$", "$6$rounds=5000$salt$", "$5$rounds=1234$salt$"] {
        assert_agrees(b"password", setting);
    }
    for (setting, kept) in
        [("$1$12345678", "12345678"), ("$6$0123456789abcdef", "0123456789abcdef")]
    {
        let text = xcrypt::crypt(b"password", setting).unwrap();
        assert!(parse(&text.replace(kept, &format!("{kept}excess"))).matches(b"password"));
    }
}

#[test]
fn rounds_that_libxcrypt_refuses_are_clamped_with_a_warning() {
    let text = xcrypt::crypt(b"password", "$5$rounds=1000$salt").unwrap();
    assert_eq!(Hash::parse(&text).unwrap().1, None);
    for odd in ["rounds=10", "rounds=01000"] {
        let (hash, warning) = Hash::parse(&text.replace("rounds=1000", odd)).unwrap();
        assert!(hash.matches(b"password") && warning.unwrap().contains(odd));
    }
    let huge = parse(&text.replace("1000", "99999999999999999999999"));
    assert!(huge.to_string().contains("rounds=999999999$"));
}

#[test]
fn yescrypt_settings_are_accepted_exactly_where_libxcrypt_accepts_them() {
    let mut accepted = 0;
    for flavour in [".", "/", "0", "j"] {
        for n in [".", "/", "0", "1", "4"] {
            for rest in [".", "0", "k0", "0..", "0./", "0/.", "0/0", "00./", "01.", "05.", "0."] {
                let setting = format!("$y${flavour}{n}{rest}$saltsalt$");
                if xcrypt::crypt(b"password", &setting).is_some() {
                    assert_agrees(b"password", &setting);
                    accepted += 1;
                } else {
                    assert!(refusal(&format!("{setting}{}", ".".repeat(43))).contains("yescrypt"));
                }
            }
        }
    }
    assert!(accepted > 50);
    assert_agrees(b"password", "$y$j9T$saltsalt$");
    assert_agrees(b"password", "$y$j75$$");
}

#[test]
fn refusals_name_the_cause() {
    for (text, cause) in [
        ("$1$salt$short", "damaged md5crypt hash: the digest has 5 characters instead of 22"),
        ("$1$salt$I2o9Z7NcvQAKp7wyCTli!0", "outside base 64"),
        ("$6$rounds=many$salt$x", "the rounds are not a number"),
        ("$2b$99$abcdefghijklmnopqrstuu", "the cost is not"),
        (&"a".repeat(31), "31 hex digits; MD5 has 32"),
        (&"A".repeat(32), "may be nt or lm or md5"),
        ("$sha1$40000$salt$digest", "6 characters instead of 28"),
        ("_J9..CCCCXBrJUJV154N", "no password gives its last character"),
        ("SCRYPT:1000:8:1:c2FsdA==:c2FsdA==", "N is not a power of two"),
        ("$scrypt$ln=4,r=0,p=1$c2FsdA$c2FsdA", "r or p is zero"),
        ("$scrypt$ln=4,r=8$c2FsdA$c2FsdA", "p is missing"),
        ("$argon2id$v=19$m=64,t=1,p=1$c2FsdHNhbHQ", "it has no digest"),
        ("$argon2id$v=20$m=64,t=1,p=1$c2FsdHNhbHQ$c2FsdA", "the version is not"),
        ("$argon2id$v=19$m=64,t=1,p=9$c2FsdHNhbHQ$c2FsdA", "m is less than"),
        ("$argon2i$v=19$m=64,t=1,p=1,keyid=AA$c2FsdHNhbHQ$c2FsdA", "a setting other than m, t, p"),
        ("pbkdf2_sha256$0$salt$c2FsdHNhbHQ=", "the iterations are not"),
        ("pbkdf2_sha256$9$salt$c2FsdA==", "4 bytes, not 8 to"),
        ("pbkdf2:sha256:9$salt$abc", "not pairs of hex digits"),
        ("$8$salt$short", "5 characters instead of 43"),
        ("$P$4saltsalt", "the cost is not"),
        ("{SSHA}c2FsdA==", "4 bytes instead of 20"),
        ("$NT$abc", "3 hex digits instead of 32"),
        (&format!("$rar5$16${0}$25${0}$8$0123456789abcdef", "0".repeat(32)), "not 2^0 to 2^24"),
        (&format!("$rar5$16${0}$15${0}$8$0000000000000000", "0".repeat(32)), "all zeros"),
        ("hello", "not a known kind of hash"),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
}
