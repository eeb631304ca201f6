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
    let pages =
        [include_str!("../../../../docs/guide.md"), include_str!("../../../../docs/clusters.md")];
    let blocks = pages.into_iter().flat_map(|page| page.split("```console\n").skip(1));
    let (mut printed, mut commands) = (String::new(), 0);
    for line in blocks.flat_map(|block| block.split("```").next().unwrap().lines()) {
        if let Some(command) = line.strip_prefix("$ ") {
            let finished = scratch.shell(command);
            printed = finished.out + &finished.err;
            assert!([0, 1, 3].contains(&finished.code), "{command}\n{printed}");
            commands += 1;
        } else {
            assert!(printed.contains(line), "{line}\nis not in\n{printed}");
        }
    }
    assert!(commands > 20);
}

#[test]
fn the_commands_beside_hashcats_and_in_the_service_have_real_flags() {
    let table = include_str!("../../../../docs/switching.md").split('`');
    let service = include_str!("../../../../examples/saltmine-audit.service").lines();
    let started = service.filter_map(|line| line.strip_prefix("ExecStart=/usr/bin/"));
    let commands =
        Vec::from_iter(table.chain(started).filter(|text| text.starts_with("saltmine ")));
    assert!(commands.len() > 20);
    for command in commands {
        // Flags are read in order, so help comes only if all before it are known.
        assert_eq!(Scratch::new().shell(&format!("{command} --help")).code, 0, "{command}");
    }
}
