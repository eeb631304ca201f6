//! The lines that `cost` prints, given to the programs that they are for.

use crate::scratch::{Scratch, crypt};
use saltmine_formats::Hash;

const PASSWORD: &str = "k8Qz-v2-xw";

/// Copies this system's password programs into `root`, which has accounts of its own.
const MAKE_ROOT: &str = r#"
set -eu
mkdir -p root/etc/pam.d
programs="/usr/bin/passwd /usr/sbin/chpasswd /usr/sbin/newusers $(ls /lib/*/security/pam_unix.so)"
cp --parents --dereference $programs $(ldd $programs | grep -o '/[^ ]* (' | tr -d '(' | sort -u) root
chmod u-s root/usr/bin/passwd
cp /etc/login.defs root/etc
for program in passwd chpasswd newusers; do
    echo '@include common-password' >root/etc/pam.d/$program
done
printf '%s:x:0:0::/:/bin/sh\n' root a b c >root/etc/passwd
echo root:x:0: >root/etc/group
"#;

/// Sets a password with each program, and prints the three hashes.
const SET_PASSWORDS: &str = r#"
set -eu
inside() {
    if [ "$(id -u)" = 0 ]; then chroot root "$@"; else unshare --map-root-user --root=root "$@"; fi
}
inside /usr/sbin/chpasswd --help >/dev/null || {
    echo "This test needs root, or user namespaces." >&2
    exit 1
}
echo "password required pam_unix.so obscure $1" >root/etc/pam.d/common-password
printf '%s:*:1:0:99999:7:::\n' root a b c >root/etc/shadow
printf '%s\n' "$2" "$2" | inside /usr/bin/passwd a >&2
echo "b:$2" | inside /usr/sbin/chpasswd
echo "c:$2:0:0::/:/bin/sh" | inside /usr/sbin/newusers
tail -n 3 root/etc/shadow | cut -d: -f2
"#;

/// A line, and the scheme and costs that it should give.
struct Line {
    place: String,
    text: String,
    rated: [String; 2],
}

fn lines(scratch: &Scratch, budget: &str) -> Vec<Line> {
    let report =
        scratch.run(&format!("cost {budget} --time 1ms --device cpu --threads 1 --json")).json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let mut lines = Vec::new();
    for rating in report["ratings"].as_array().unwrap() {
        lines.extend(rating["paste"].as_array().unwrap().iter().map(|paste| Line {
            place: text(&paste["place"]),
            text: text(&paste["text"]),
            rated: [text(&rating["scheme"]), text(&rating["costs"])],
        }));
    }
    lines
}

fn assert_made_as_rated(hash: &str, line: &Line) {
    let parsed = Hash::parse(hash).expect(hash).0;
    let made = [parsed.scheme.name.into(), parsed.setting.kdf.describe()];
    assert_eq!(made, line.rated, "{}", line.text);
    assert_eq!(crypt(PASSWORD, hash), hash);
}

#[test]
fn debians_programs_hash_as_rated_with_each_line_for_pam() {
    let scratch = Scratch::new().with("make-root", MAKE_ROOT).with("set-passwords", SET_PASSWORDS);
    let made = scratch.shell("bash make-root");
    assert_eq!(made.code, 0, "{}", made.err);
    let budgets = [
        "--latency 5s --memory 4MiB --scheme yescrypt --scheme gost-yescrypt",
        "--latency 30ms --scheme sha256crypt --scheme sha512crypt --scheme bcrypt",
    ];
    let mut lines = Vec::from_iter(budgets.iter().flat_map(|budget| lines(&scratch, budget)));
    lines.retain(|line| !line.place.starts_with("Apache"));
    assert_eq!(lines.len(), 5);
    for line in lines {
        assert!(line.place.contains("Debian 12") && line.place.contains("common-password"));
        let set = scratch.shell(&format!("bash set-passwords '{}' {PASSWORD}", line.text));
        assert_eq!((set.code, set.out.lines().count()), (0, 3), "{}", set.err);
        set.out.lines().for_each(|hash| assert_made_as_rated(hash, &line));
    }
}

#[test]
fn htpasswd_hashes_as_rated() {
    let scratch = Scratch::new().with("users", "");
    let lines = lines(&scratch, "--latency 30ms --scheme bcrypt");
    let line = lines.iter().find(|line| line.place.starts_with("Apache")).unwrap();
    let command = line.text.replace("FILE USER", &format!("-b users ann {PASSWORD}"));
    let ran = scratch.shell(&command);
    assert_eq!(ran.code, 0, "htpasswd is needed (tools/test installs it): {}", ran.err);
    assert_made_as_rated(scratch.read("users").trim().strip_prefix("ann:").unwrap(), line);
}
