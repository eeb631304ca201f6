use crate::scratch::Scratch;

/// The guide's `console` blocks run in order in one folder. A line after `$ ` is a command, and any
/// other line must be among what the last command printed.
#[test]
fn the_guides_commands_work_as_it_shows_them() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.shell(&format!("cp -r '{}/../../examples' .", env!("CARGO_MANIFEST_DIR"))).code,
        0
    );
    let blocks = include_str!("../../../../docs/guide.md").split("```console\n").skip(1);
    let (mut printed, mut commands) = (String::new(), 0);
    for line in blocks.flat_map(|block| block.split("```").next().unwrap().lines()) {
        if let Some(command) = line.strip_prefix("$ ") {
            let finished = scratch.shell(command);
            printed = finished.out + &finished.err;
            assert!([0, 1].contains(&finished.code), "{command}\n{printed}");
            commands += 1;
        } else {
            assert!(printed.contains(line), "{line}\nis not in\n{printed}");
        }
    }
    assert!(commands > 20);
}
