use crate::scratch::{Scratch, crypt};

#[test]
fn schemes_are_ranked_within_the_budget_with_the_settings_to_paste() {
    let scratch = Scratch::new();
    let finished = scratch.run(
        "cost --latency 300ms --memory 4MiB,512KiB --price-per-hour 2 --time 50ms --device cpu \
         --scheme yescrypt --scheme pomelo --scheme parallel --report cost.html --report cost.json",
    );
    let report: serde_json::Value = serde_json::from_str(&scratch.read("cost.json")).unwrap();
    let (ratings, mut slowest) = (report["ratings"].as_array().unwrap(), 0.0);
    for rating in ratings {
        let figure = |name: &str| rating[name].as_f64().unwrap();
        assert!(figure("login_seconds") <= 0.3 && figure("memory_bytes") < 4.4e6, "{rating}");
        assert!(std::mem::replace(&mut slowest, figure("hashes_per_second")) <= slowest);
        assert!((figure("price_per_billion") * slowest * 3600.0 / 2e9 - 1.0).abs() < 1e-9);
        assert_eq!(rating["standing"] == "deployed", rating["scheme"] == "yescrypt");
        assert!(rating["gpu_advantage"].is_null());
    }
    assert_eq!(ratings.len(), 4);
    for text in [finished.out, scratch.read("cost.html")] {
        assert!(
            text.contains("The cost is low")
                && !text.contains("rounds=")
                && text.contains("NVIDIA H100")
        );
    }
    assert_eq!(scratch.read("cost.html").matches("<circle").count(), 4);
}

#[test]
fn a_hash_is_rated_on_both_devices_and_never_repeated() {
    let hash = crypt("secret", "$2b$04$abcdefghijklmnopqrstuu");
    let finished = Scratch::new().run(&format!("cost {hash} --time 50ms --device opencl --json"));
    let rating = &finished.json()["ratings"][0];
    assert!(rating["standing"] == "deployed" && rating["gpu_advantage"].as_f64().unwrap() > 0.0);
    assert!(rating["advice"].is_string() && !(finished.out + &finished.err).contains(&hash));
}

#[test]
fn impossible_budgets_and_costs_are_refused() {
    for (arguments, cause) in [
        ("--memory 64", "with its unit"),
        ("--memory 900TiB", "can be spared"),
        ("--latency 1h", "from 1ms to 10s"),
        ("--price-per-hour nan", "above zero"),
        ("--memory 4KiB --scheme argon2id", "no costs fit the budget"),
        ("--scheme md5", "has no cost to choose"),
        ("$catena-dragonfly$l=1,g0=63,g=63$", "can be spared"),
        ("$parallel$v=1$t=106,u=126$", "would take about"),
        ("$pomelo$v=2$t=26,m=0$", "t is not from 0 to 25"),
    ] {
        let finished = Scratch::new().run(&format!("cost {arguments}"));
        assert!(
            finished.code == 2 && finished.err.contains(cause),
            "{arguments}: {}",
            finished.err
        );
    }
}

#[test]
fn without_a_card_the_reference_figures_rank_and_the_system_times_the_login() {
    let arguments = "--latency 1s --memory 20MiB --scheme yescrypt --time 20ms --device cpu --json";
    let report = Scratch::new().run(&format!("cost {arguments}")).json();
    let rating = &report["ratings"][0];
    assert!(report["reference_gpu"] == "NVIDIA H100" && rating["login_by"] == "libxcrypt");
    assert_eq!(rating["hashes_per_second"], rating["reference_gpu_hashes_per_second"]);
    assert!(rating["paste"][0]["text"].as_str().unwrap().ends_with("yescrypt rounds=5"));
}

#[test]
fn a_hashs_beginning_is_enough() {
    let beginnings = [
        ("$y$j75$", "yescrypt"),
        ("$2b$04$", "bcrypt"),
        ("$2y$04", "bcrypt"),
        ("$6$", "sha512crypt"),
        ("$5$rounds=1000$", "sha256crypt"),
        ("$1$", "md5crypt"),
        ("$argon2id$v=19$m=64,t=1,p=1$", "argon2id"),
        ("pbkdf2_sha256$1000$", "pbkdf2-sha256"),
        ("SCRAM-SHA-256$4096:", "scram-sha256"),
    ];
    let all = beginnings.map(|(text, _)| text).join(" ");
    let report = Scratch::new().run(&format!("cost {all} --time 1ms --device cpu --json")).json();
    let mut rated = Vec::from_iter(
        report["ratings"].as_array().unwrap().iter().map(|own| own["scheme"].as_str().unwrap()),
    );
    let mut expected = beginnings.map(|(_, scheme)| scheme);
    rated.sort_unstable();
    expected.sort_unstable();
    assert_eq!(rated, expected);
}
