use crate::scratch::Scratch;

fn scratch() -> Scratch {
    Scratch::new().with("locked.rar", include_bytes!("../../../../examples/locked.rar"))
}

#[test]
fn an_archive_is_opened_by_mask_and_its_hash_stands_for_it() {
    let scratch = scratch();
    let line = scratch.run("identify locked.rar").out;
    assert!(line.starts_with("$rar5$16$") && line.lines().count() == 1);
    let scratch = scratch.with("moved", &line);
    assert_eq!(
        scratch.run("crack moved --mask summer202?d!").out,
        format!("{}:summer2021!\n", line.trim())
    );
    assert_eq!(scratch.run("show locked.rar").out, "locked.rar:summer2021!\n");
}

#[test]
fn a_half_remembered_password_is_found_by_crack_and_by_audit() {
    assert_eq!(
        scratch().run("crack locked.rar --like Summer2020!").out,
        "locked.rar:summer2021!\n"
    );
    for budget in ["--time 10m", "--guesses 100"] {
        let audit = scratch().run(&format!("audit locked.rar --like Summer2021! {budget} --json"));
        assert_eq!((audit.code, audit.each("kind")), (1, vec!["archive".into()]));
    }
    assert_eq!(scratch().run("crack locked.rar --like a -w words").code, 2);
}
