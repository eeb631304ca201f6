use crate::scratch::Scratch;

#[test]
fn a_rank_is_the_place_in_the_audits_order_and_nothing_is_stored() {
    let scratch = Scratch::new();
    let guesses = scratch.run("candidates --limit 30000").out;
    let picked = Vec::from_iter(guesses.lines().zip(1..).step_by(1499));
    let lines = String::from_iter(picked.iter().map(|(guess, _)| format!("{guess}\r\n")));
    let scratch = scratch.with("passwords", lines);
    let rated = scratch.shell("saltmine strength --json <passwords");
    for (rating, (guess, rank)) in rated.json().as_array().unwrap().iter().zip(&picked) {
        assert!(rating["rank"] == *rank && rating["certainty"] == "exact", "{guess}: {rating}");
    }
    assert_eq!(rated.json().as_array().unwrap().len(), picked.len());
    assert_eq!(scratch.ok("ls -A"), "passwords\n");
}

#[test]
fn the_exit_code_suits_a_hook() {
    let hook = |password: &str| {
        let line =
            format!("printf '{password}' | saltmine strength --min-rank 1e9 --user zyxwaldo");
        let finished = Scratch::new().shell(&line);
        assert!(!(finished.out + &finished.err).contains("Qz"));
        finished.code
    };
    assert_eq!([r"dragon\0", "Zyxwaldo1", "k8#Qz!v2-xw3Lp", ""].map(hook), [1, 1, 0, 2]);
}

#[test]
fn a_terminal_is_asked_without_echo() {
    let typist = "import os, pty, termios, time
child, terminal = pty.fork()
if not child: os.execvp('saltmine', ['saltmine', 'strength'])
seen = b''
while b'Password' not in seen: seen += os.read(terminal, 99)
for _ in range(500):
    if termios.tcgetattr(terminal)[3] & termios.ECHO: time.sleep(0.01)
os.write(terminal, b'sunshine\\n')
while b'H100' not in seen: seen += os.read(terminal, 99)
print(seen.decode())";
    let seen = Scratch::new().with("type.py", typist).ok("python3 type.py");
    assert!(seen.contains("RANK") && !seen.contains("sunshine"), "{seen}");
}
