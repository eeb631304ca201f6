//! Habits, policies, and passwords that are half remembered.

use crate::{file, list, some, spell_out, stretch};
use saltmine_candidates::tailored::{Month, Person, seasons};
use saltmine_candidates::{
    Candidates, Encoding, Fitted, Like, Listed, Mask, MaskOptions, Policy, common, habits,
    remembered,
};
use std::collections::HashSet;
use std::sync::Arc;

fn assert_within(candidates: &dyn Candidates, most: usize, expected: &str) {
    let all: HashSet<Vec<u8>> =
        stretch(candidates, 0, most, 1 << 19).into_iter().flatten().collect();
    let missing =
        Vec::from_iter(expected.split('|').filter(|password| !all.contains(password.as_bytes())));
    assert!(missing.is_empty(), "{missing:?}");
}

fn policy(text: &str) -> Policy {
    text.parse().unwrap()
}

#[test]
fn habits_have_capitals_symbols_years_walks_and_languages() {
    let order = habits::order(2026, Policy::default());
    assert_within(
        &order,
        20_000,
        "Welcome1!|Password123!|Admin@123|P@ssw0rd123|1qaz@WSX3edc|Sommer2026!|Azerty123!|Welkom01",
    );
    assert_within(
        &order,
        300_000,
        "Frühling2026|Fruehling2026!|Été2025|Contraseña1|Hasło123|Gfhjkm123!|1qay2wsx|PasswordPassword1",
    );
    assert_within(&order, 6_000_000, "Farid1987|Kowalczyk75|Benfica1904|Password12345678!");
    assert_within(&habits::order(2040, Policy::default()), 2000, "Summer2040!");
    assert!(seasons(Month { year: 2031, number: 4 }).contains(&b"Wiosna2031!".to_vec()));
}

#[test]
fn an_order_under_a_policy_has_an_allowed_guess_at_every_position() {
    for text in ["length=8,classes=3", "length=14,classes=4", "length=6,max=8,digit,upper"] {
        let orders: [&dyn Candidates; 2] =
            [&common::order_under(policy(text)), &habits::order(2026, policy(text))];
        for (order, first) in orders.into_iter().flat_map(|order| [(order, 0), (order, 30_000_000)])
        {
            let all = stretch(order, first, 50_000, 9000);
            assert!(
                all.len() == 50_000
                    && all.iter().all(|guess| policy(text).allows(guess.as_ref().unwrap())),
                "{text}"
            );
        }
    }
}

#[test]
fn a_policy_is_read_counts_characters_and_bends_as_people_do() {
    assert_eq!(policy(" length = 8, classes=3,symbols").to_string(), "length=8,classes=3,symbol");
    assert!(
        ["", "length", "length=x", "classes=5", "length=9,max=8", "size=8"]
            .iter()
            .all(|text| text.parse::<Policy>().is_err())
    );
    assert!(policy("length=7,max=7,classes=3").allows("Ärger12".as_bytes()));
    for (text, word, bent) in [
        ("length=8,classes=3", "dragon", "Dragon12"),
        ("length=8,classes=3", "sunshine", "Sunshine1"),
        ("length=8,classes=3", "monkey12", "Monkey12"),
        ("length=10,classes=4", "summer", "Summer123!"),
        ("length=4,symbol", "abcd", "abcd!"),
    ] {
        assert_eq!(policy(text).bent(word.as_bytes()).unwrap(), bent.as_bytes());
    }
    let words = file("dragon\nFine1234\nfar too long a phrase\n");
    let fitted = |bends| Fitted {
        candidates: Arc::new(list(&words)),
        policy: policy("length=8,max=9,classes=3"),
        bends,
    };
    assert_eq!(spell_out(&fitted(true), 2), [some(["Dragon12", "Fine1234"]), vec![None]].concat());
    assert_eq!(spell_out(&fitted(false), 2), [None, Some(b"Fine1234".into()), None]);
}

#[test]
fn opened_passwords_imply_a_policy_only_if_they_are_enough_and_agree() {
    let implied = |text: &str| {
        Policy::implied_by(text.split(' ').map(str::as_bytes)).map(|policy| policy.to_string())
    };
    let strict = "Welcome1! Sommer2026 Passw0rd Admin@123 Winter25!";
    assert_eq!(implied(strict).unwrap(), "length=8,classes=3");
    assert!(
        implied("Welcome1! Sommer2026").is_none()
            && implied(&format!("{strict} dragon 123456")).is_none()
    );
}

#[test]
fn fragments_come_in_any_order_with_cases_separators_words_and_slips() {
    let of = |fragments: &[&str]| {
        remembered(
            &Vec::from_iter(fragments.iter().map(|&own| own.into())),
            Policy::default(),
            Encoding::default(),
        )
    };
    let pets = of(&["Fluffy", "Rex", "20?d?d"]).unwrap();
    assert_within(&pets, 2000, "FluffyRex2019|Rex2007Fluffy|FluffyRex");
    assert_within(
        &pets,
        3_000_000,
        "rex_fluffy_2011|Fluffy&Rex2015!|FluffyandRex2019|MyRex2020|FlufyRex2019|FLUFFYrex2003|FluffyR3x2019",
    );
    assert_within(&of(&["Müller", "what?"]).unwrap(), 100_000, "Muellerwhat?|what?muller");
    assert_within(&of(&["Mueller", "пароль"]).unwrap(), 100_000, "Müllerparol|Muellergfhjkm");
    assert!(of(&[""]).is_err() && of(&["?a?a?a?a"]).is_err());
}

#[test]
fn a_remembered_password_is_tried_in_other_spellings_on_other_layouts_and_before_a_mask() {
    let like = |hint: &str| Like::new(&[hint.into()], Encoding::default());
    assert_within(&like("Müller7"), 1000, "Mueller7|Muller7");
    assert_within(&like("Zebra_yak"), 100_000, "Yebra?zak|Яуикф_нфл");
    let joined = Listed::joined(&like("Kiln"), 3, "?d!".parse().unwrap(), true).unwrap();
    assert_eq!(spell_out(&joined, 7)[7], Some(b"7!Kiln".into()));
}

#[test]
fn an_address_gives_a_name_and_a_domain() {
    let person = Person {
        login: br"ACME-EU\u17",
        about: b",test.user@mail.example.org,other@gmail.com",
        home: b"",
    };
    assert_eq!(person.domains(), ["acme", "acme-eu", "acmeeu", "example"]);
    assert!(
        ["test.user", "user"]
            .iter()
            .all(|word| person.words().iter().any(|own| own == word.as_bytes()))
    );
}

#[test]
fn a_file_of_masks_may_name_a_set_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("own.hcchr", "äb\r\n");
    write("all.hcmask", "own.hcchr,x?1\n");
    write("bad.hcmask", "absent.hcchr,?1\n");
    let read = |name: &str| Mask::read(&folder.path().join(name), &MaskOptions::default());
    assert_eq!(spell_out(&read("all.hcmask").unwrap(), 1), some(["xä", "xb"]));
    assert!(read("bad.hcmask").err().unwrap().to_string().contains("line 1: absent.hcchr"));
}
