use crate::scratch::{Scratch, crypt};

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
fn the_manual_lists_every_scheme() {
    let manual = include_str!("../../../../docs/schemes.md");
    for scheme in Scratch::new().run("schemes --json").json()["schemes"].as_array().unwrap() {
        assert!(
            manual.contains(&format!("| `{}` |", scheme["name"].as_str().unwrap())),
            "{scheme}"
        );
    }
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
