use crate::scratch::{Scratch, crypt};
use indicatif::HumanCount;

#[test]
fn hash_agrees_with_libxcrypt_and_refuses_costs_out_of_range() {
    let scratch = Scratch::new();
    for arguments in ["--scheme bcrypt --cost 4", "--scheme yescrypt", "--setting $6$rounds=1234$a"]
    {
        let out = scratch.run(&format!("hash secret {arguments}")).out;
        assert_eq!(crypt("secret", out.trim()), out.trim());
    }
    let refused = scratch.run("hash secret --scheme bcrypt --cost 99");
    assert!(refused.code == 2 && refused.err.contains("from 4 to 31"));
}

#[test]
fn identify_takes_a_hash_itself() {
    let scratch = Scratch::new();
    let known = scratch.run("identify abJnggxhB/yWI");
    assert!(known.code == 0 && known.out.contains("descrypt"));
    let unsupported = scratch.run("identify $sm3$salt$digest");
    assert!(unsupported.code == 1 && unsupported.out.contains("sm3crypt is not supported"));
}

#[test]
fn the_manuals_table_is_the_registrys() {
    let row = |scheme: &serde_json::Value| {
        let number =
            |value: &serde_json::Value| value.as_u64().map(|own| HumanCount(own).to_string());
        let prefixes = scheme["prefixes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| format!("`{}`", own.as_str().unwrap()));
        let costs = number(&scheme["costs"]["least"]).zip(number(&scheme["costs"]["most"]));
        let cells = [
            format!("`{}`", scheme["name"].as_str().unwrap()),
            scheme["summary"].as_str().unwrap().into(),
            Vec::from_iter(prefixes.take(4)).join(" "),
            costs.map(|(least, most)| format!("{least} to {most}")).unwrap_or_default(),
            number(&scheme["significant_bytes"]).filter(|bytes| bytes != "512").unwrap_or_default(),
        ];
        format!("| {} |\n", cells.join(" | ")).replace("|  ", "| ")
    };
    let schemes = Scratch::new().run("schemes --json").json();
    let table = String::from_iter(schemes["schemes"].as_array().unwrap().iter().map(row));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/schemes.md");
    let page = std::fs::read_to_string(path).unwrap();
    let rule = "|---|---|---|---|---|\n";
    let (before, rest) = page.split_once(rule).unwrap();
    let renewed = format!("{before}{rule}{table}{}", &rest[rest.find("\n\n").unwrap() + 1..]);
    if std::env::var_os("SALTMINE_RENEW_MANUAL").is_some() {
        std::fs::write(path, &renewed).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == renewed,
        "run it with SALTMINE_RENEW_MANUAL=1"
    );
}

#[test]
fn devices_selftest_bench_and_kernel_report_in_json() {
    let json = |arguments: &str| Scratch::new().run(&format!("{arguments} --json")).json();
    assert_eq!(json("devices")["devices"][0]["device"], "cpu");
    assert_eq!(json("selftest --scheme descrypt --device cpu")["checks"][0]["result"], "passed");
    let bench = json("bench --scheme md5crypt --device cpu --time 100ms");
    assert!(bench["benchmarks"][0]["hashes_per_second"].as_f64().unwrap() > 0.0);
    let kernels = json("kernel md5crypt --device cpu");
    assert!(kernels["kernels"][0]["registers"].as_u64().unwrap() > 0);
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    let scratch = Scratch::new();
    let completed = scratch.shell(
        "source <(saltmine completions bash); COMP_WORDS=(saltmine mer) COMP_CWORD=1; \
         _saltmine saltmine mer saltmine; echo ${COMPREPLY[@]}",
    );
    assert_eq!((&completed.out[..], scratch.run("manual man").code), ("merge\n", 0));
    assert!(scratch.read("man/saltmine-audit.1").contains(r"\-\-shard"));
}
