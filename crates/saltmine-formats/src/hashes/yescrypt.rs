//! yescrypt (`$y$`), and gost-yescrypt (`$gy$`), which passes its result through Streebog.

use crate::kdf::smix::{Flavour, KEY_BYTES, Output, Parameters, Smix, spelling};
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};

/// Those of `mkpasswd` and `login.defs`.
const COSTS: CostScale = CostScale { range: 1..=11, usual: 5 };
const EXTRAS: Extras = Extras {
    costs: Some(COSTS),
    new: |scheme, cost, random| Setting::new(at(cost, Smix::of(scheme.kdf).output), random),
    ..Extras::NONE
};

pub static YESCRYPT: Scheme = Scheme {
    name: "yescrypt",
    summary: "the default of Debian, Ubuntu and Fedora",
    prefixes: &["$y$"],
    kdf: at(COSTS.usual, Output::Yescrypt),
    read,
    write,
    advice,
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "$y$j75$saltsalt$GwdQkGD/mveko00UJ/2VRz.aDhGak4GWyZLku56zn03",
    },
    extras: Extras { aliases: &["36100"], ..EXTRAS },
};

pub static GOST_YESCRYPT: Scheme = Scheme {
    name: "gost-yescrypt",
    summary: "ALT and Astra Linux",
    prefixes: &["$gy$"],
    kdf: at(COSTS.usual, Output::Gost),
    read,
    write,
    advice,
    vector: Vector {
        source: "libxcrypt 4.4.33",
        password: "Summer2019!",
        hash: "$gy$j75$saltsalt$1i.xVuOOzPlF4SpWs4HFe4mayU1wvHCeOEHo1C1mB22",
    },
    extras: EXTRAS,
};

const fn at(cost: u32, output: Output) -> Kdf {
    let (log_n, r) = if cost < 3 { (cost + 9, 8) } else { (cost + 7, 32) };
    Kdf::Smix(Smix {
        parameters: Parameters { flavour: Flavour::ReadWrite, log_n, r, p: 1, t: 0 },
        output,
    })
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let (costs, rest) = text::field(scheme.after_prefix(text)?);
    let (kdf, (salt, digest)) =
        (Smix { parameters: spelling::read(costs)?, ..Smix::of(scheme.kdf) }, text::field(rest));
    let salt = text::CRYPT64
        .decode(salt.as_bytes())
        .map_err(|_| Malformed::Spelling { field: "salt", expected: "base 64" })?;
    Ok(Reading::new(kdf, salt, text::decode(&text::CRYPT64, "digest", digest, KEY_BYTES)))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let [salt, digest] = [&setting.salt[..], digest].map(|bytes| text::CRYPT64.encode(bytes));
    format!(
        "{}{}${salt}${digest}",
        scheme.prefixes[0],
        spelling::write(Smix::of(setting.kdf).parameters)
    )
}

fn advice(kdf: Kdf) -> Option<Advice> {
    (kdf.cost().memory < 16 << 20).then_some(Advice::LowCost("Use cost 5 (16 MiB) or more."))
}
