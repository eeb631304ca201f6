//! The competition's finalists. `finalists.tsv` has what their authors' programs computed.

use crate::devices::{everywhere, gpu, gpu_with, on_every_cpu_variant, on_gpu};
use crate::planted::{Planted, password, scheme};
use fastrand::Rng;
use saltmine_devices::Device;
use saltmine_devices::When;
use saltmine_engine::kernels::Kernels;
use saltmine_formats::Hash;
use std::collections::BTreeMap;

fn vectors() -> BTreeMap<&'static str, Vec<(Vec<u8>, Hash)>> {
    let mut vectors: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for line in include_str!("finalists.tsv").lines().skip(1) {
        let [name, password, text] = line.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let hash = Hash::parse(text).expect(text).0;
        assert_eq!(hash.scheme.name, name);
        let is_respelled = text.starts_with("$PF$") || text.starts_with("H64ZssPER8s_b");
        assert!(is_respelled || hash.to_string() == text, "{text}");
        vectors.entry(name).or_default().push((hex::decode(password).unwrap(), hash));
    }
    assert_eq!(vectors.values().map(Vec::len).sum::<usize>(), 154);
    vectors
}

#[test]
fn the_references_give_the_authors_answers() {
    for (password, hash) in vectors().into_values().flatten() {
        assert!(Hash::parse(&hash.to_string()).unwrap().0.matches(&password), "{hash}");
    }
}

#[test]
fn every_cpu_variant_finds_them() {
    for (name, cases) in vectors() {
        let planted = Planted::of_parsed(cases);
        on_every_cpu_variant(scheme(name))
            .iter()
            .for_each(|cpu| planted.assert_found_by(&**cpu, true));
    }
}

/// A CPU's driver would take minutes over the costliest, so those are left to real cards.
#[test]
fn the_gpu_finds_them() {
    let most_seconds = if gpu(When::Never).info.is_card { f64::MAX } else { 0.03 };
    for (name, mut cases) in vectors() {
        cases.retain(|(_, hash)| hash.cost().seconds < most_seconds);
        assert!(cases.len() >= 10, "{name}");
        Planted::of_parsed(cases).assert_found_by(&*on_gpu(scheme(name), When::Never), true);
    }
}

/// Each lane has its own salt, and the costs are those that the authors' answers lack.
#[test]
fn full_waves_agree_with_the_references_at_odd_costs() {
    let rng = &mut Rng::with_seed(1);
    for (name, costs) in [
        ("pomelo", "v=2$t=1,m=6"),
        ("lyra2", "v=3$t=2,r=37,c=1"),
        ("lyra2", "v=3$t=3,r=5,c=3"),
        ("lyra2-blamka", "v=3$t=1,r=300,c=10"),
        ("battcrypt", "v=0$t=2,u=3,m=1"),
        ("catena-dragonfly", "l=3,g0=1,g=7"),
        ("catena-butterfly", "l=2,g0=1,g=6"),
        ("makwa", "v=1$w=33"),
        ("parallel", "v=1$t=1,u=2"),
        ("pufferfish", "v=1$t=0,m=7"),
    ] {
        let planted = Planted::of_parsed((0..24).map(|i| {
            let text = format!("${name}${costs}$${}", ["AAAAAA", &"A".repeat(86)][i / 16]);
            let (kdf, guess) = (Hash::parse(&text).unwrap().0.setting.kdf, password(rng, i));
            let setting = saltmine_core::Setting::new(kdf, password(rng, 2 * i));
            (guess.clone(), Hash::new(scheme(name), &guess, setting))
        }));
        everywhere(scheme(name))
            .iter()
            .for_each(|searcher| planted.assert_found_by(&**searcher, true));
    }
}

/// A variant that misses a planted password has no trial.
#[test]
#[ignore = "PoCL takes minutes over 28 variants; `tools/test -- --include-ignored` runs it"]
fn every_tuning_of_cooperating_threads_finds_planted_passwords() {
    let gpu = gpu_with(When::Never, When::Upfront);
    for (name, variants) in [("pomelo", 12), ("lyra2-blamka", 10), ("catena-butterfly", 6)] {
        let trials = Kernels::of(scheme(name)).on(&Device::Gpu(gpu.clone())).unwrap().trials();
        assert_eq!(
            trials.iter().filter(|trial| trial.launches.is_some()).count(),
            variants,
            "{name}"
        );
    }
}

#[test]
fn unsound_strings_are_refused_with_the_cause() {
    let long = |characters: usize| "A".repeat(characters);
    for (text, cause) in [
        ("$pomelo$v=1$t=0,m=0$$AAAAAA", "its version is not v=2"),
        ("$pomelo$v=2$t=26,m=0$$AAAAAA", "t is not from 0 to 25"),
        (&format!("$pomelo$v=2$t=0,m=0${}$AAAAAA", long(87)), "the salt has more than 64 bytes"),
        ("$lyra2$v=3$t=1,r=2,c=256$$AAAAAA", "r is not from 3"),
        ("$lyra2-blamka$v=3$t=0,r=3,c=256$$AAAAAA", "t is not from 1"),
        ("$battcrypt$v=0$t=0,m=0$$AAAAAA", "u is missing"),
        ("$catena-dragonfly$l=2,g0=9,g=8$$AAAAAA", "g0 is more than g"),
        (&format!("$parallel$v=1$t=0,u=0$${}", long(87)), "the digest has more than 64 bytes"),
        ("$pufferfish$v=1$t=0,m=12$$AAAAAA", "m is not from 0 to 11"),
        ("$PF$KB.$AAAAAA", "does not begin with two costs"),
        ("$PF$KB.uK.$AAAA+A", "the digest is not base 64"),
        ("+RK3n5jz7gs_s211_AAAA_AAAAAA", "a modulus of its own"),
        ("H64ZssPER8s_b399_AAAA_AAAAAA", "the work factor is 2^32 or more"),
        ("H64ZssPER8s_n211_AAAA_AAAAAA", "4 bytes instead of 256"),
        ("$makwa$v=1$w=1$AAAA", "it has no digest"),
    ] {
        let error = Hash::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
