//! What to say to someone who gives a flag of hashcat's or John's.

use anyhow::anyhow;
use clap::error::{ContextKind, ErrorKind};

/// Their flags, and what saltmine has for those.
const POINTERS: [(&[&str], &str); 14] = [
    (
        &["-m", "--hash-type", "--format"],
        "schemes are told from the hashes, and --scheme takes their numbers and names",
    ),
    (
        &["-o", "--outfile"],
        "`audit --report FILE` writes a report, and `saltmine export --output FILE` a pot file",
    ),
    (
        &["--left"],
        "`saltmine report FILE --report FILE.csv` lists the accounts that are left, as held or untested",
    ),
    (&["--show"], "`saltmine show FILE` prints the passwords"),
    (
        &["-a", "--attack-mode", "--incremental", "--single"],
        "`saltmine crack` takes --wordlist, --rules, --mask and --combine, and `saltmine audit` chooses for you",
    ),
    (&["--restore", "--session"], "`saltmine resume` goes on with a run"),
    (&["--runtime", "--max-run-time"], "--time sets a budget, such as 10m"),
    (&["--username", "--user"], "accounts' names are read without a flag"),
    (
        &["--potfile-path", "--potfile-disable", "--pot"],
        "--state names the store, and `saltmine import` reads a pot file",
    ),
    (
        &["-d", "--devices", "--backend-devices"],
        "--device chooses one, and `saltmine devices` lists them",
    ),
    (
        &["-O", "--fork", "--workload-profile", "--force"],
        "leave it out: kernels tune themselves, and --threads limits the CPU",
    ),
    (&["--stdout"], "`saltmine candidates` prints the guesses"),
    (&["-b", "--benchmark", "--test"], "`saltmine bench` measures the devices"),
    (&["--node"], "--shard takes a share, such as 2/4"),
];

/// One line for such a flag. For any other `error`, and for help, it lets clap end the program.
pub fn explain(error: clap::Error) -> anyhow::Error {
    let given = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let flag = given.split('=').next().unwrap_or_default();
    match POINTERS.iter().find(|(flags, _)| flags.contains(&flag)) {
        Some((_, pointer)) if error.kind() == ErrorKind::UnknownArgument => {
            anyhow!("{flag} is hashcat's or John's; here {pointer}")
        }
        _ => error.exit(),
    }
}
