//! Seven finalists of the Password Hashing Competition, as PHC strings.

mod makwa;
mod pufferfish;

use crate::kdf::finalist::{Finalist, Kind, Parameters};
use crate::text::AnyLength;
use crate::{Advice, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text};

pub static POMELO: Scheme = row(
    Kind::Pomelo,
    "pomelo",
    &["$pomelo$"],
    Vector {
        source: "the authors' program",
        password: "password",
        hash: "$pomelo$v=2$t=2,m=3$voxvEIaj3dxBlfscp9UuGg$MT5x4S2fkRucrzHLb4bCkPFVlj++rM9VGMakCTK6sCM",
    },
);
pub static LYRA2: Scheme = row(
    Kind::Lyra2,
    "lyra2",
    &["$lyra2$"],
    Vector {
        source: "the authors' program",
        password: "password",
        hash: "$lyra2$v=3$t=1,r=8,c=256$lB2gEzR0HjzFYRpRhV5PlQ$ooOqZ6FZNmzivNMsjsaRxqYromEyIYTeFJIYXKBGMow",
    },
);
pub static LYRA2_BLAMKA: Scheme = row(
    Kind::Lyra2Blamka,
    "lyra2-blamka",
    &["$lyra2-blamka$"],
    Vector {
        source: "the authors' program",
        password: "password",
        hash: "$lyra2-blamka$v=3$t=1,r=8,c=256$scqhdUrwGSnWrvjO2cuRNg$XmjJR0ecfeRVu5Wl4w7fquiSPHOyDVoKyx5pLb7QJDs",
    },
);
pub static BATTCRYPT: Scheme = row(
    Kind::Battcrypt,
    "battcrypt",
    &["$battcrypt$"],
    Vector {
        source: "the authors' program",
        password: "password",
        hash: "$battcrypt$v=0$t=0,u=0,m=1$N+tv/uI7wRVl/GiManRjew$hMYq+TpziTqEW0OKo9pKG8KOFn0UJ/ZLmoeWKKtZhac",
    },
);
pub static CATENA_DRAGONFLY: Scheme = row(
    Kind::CatenaDragonfly,
    "catena-dragonfly",
    &["$catena-dragonfly$"],
    Vector {
        source: "the authors' program",
        password: "password",
        hash: "$catena-dragonfly$l=2,g0=8,g=8$/qRJgZoErDJezR+fnply6A$xO3IzXARp5XHeblUyVfno0sHIqpP6adJOZUtT3UskhM",
    },
);
pub static CATENA_BUTTERFLY: Scheme = row(
    Kind::CatenaButterfly,
    "catena-butterfly",
    &["$catena-butterfly$"],
    Vector {
        source: "the authors' program",
        password: "password",
        hash: "$catena-butterfly$l=4,g0=6,g=6$t5P1A9kOJoa7ONPLVLaWYQ$GY9bwlN0zRwKlhFQbeyBqSAbeM3R6uuCXhJAAugoGts",
    },
);
pub static PARALLEL: Scheme = row(
    Kind::Parallel,
    "parallel",
    &["$parallel$"],
    Vector {
        source: "the authors' program",
        password: "password",
        hash: "$parallel$v=1$t=0,u=0$icYTS/x26pAGLiQeD7O74g$Nou0LkZgYju+3OFcaOAGziqtxEFJlW6WXv9SCwYzXKA",
    },
);
pub static MAKWA: Scheme = {
    let phc = row(
        Kind::Makwa,
        "makwa",
        &["$makwa$", makwa::PREFIX],
        Vector {
            source: "the authors' program",
            password: "password",
            hash: "$makwa$v=1$w=384$LFGBE5jflOJ32IZvrLxaEg$nD3o4fwwjuuNmxUIBQYJ421Yg09Zal/y+gLKBBMRCg8",
        },
    );
    Scheme {
        read: |scheme, text| makwa::read(text).unwrap_or_else(|| read(scheme, text)),
        write: |hash| makwa::write(hash).unwrap_or_else(|| write(hash)),
        extras: Extras {
            claims: |scheme, text| {
                text.starts_with(scheme.prefixes[0]) || makwa::read(text).is_some()
            },
            ..phc.extras
        },
        ..phc
    }
};
pub static PUFFERFISH: Scheme = Scheme {
    read: |scheme, text| {
        text.strip_prefix(pufferfish::PREFIX).map_or_else(|| read(scheme, text), pufferfish::read)
    },
    ..row(
        Kind::Pufferfish,
        "pufferfish",
        &["$pufferfish$", pufferfish::PREFIX],
        Vector {
            source: "the authors' program",
            password: "password",
            hash: "$pufferfish$v=1$t=2,m=2$WknA6bSxTV4wLxiUoU8Enw$ZpXdHxAgt9nIXw9BnHOrqmWEW7es1m33BlcXL625Hjc",
        },
    )
};

const fn row(kind: Kind, name: &'static str, prefixes: &'static [&str], vector: Vector) -> Scheme {
    let extras = Extras {
        costs: Some(kind.facts().scale),
        new: |scheme, cost, random| Setting::new(Finalist::of(scheme.kdf).kind.at(cost), random),
        is_research_design: true,
        ..Extras::NONE
    };
    // It only names the family: `new` gives the costs.
    let kdf = finalist(kind, [0; 3], 32);
    Scheme {
        name,
        summary: "a research design",
        prefixes,
        kdf,
        read,
        write,
        advice,
        vector,
        extras,
    }
}

const fn finalist(kind: Kind, numbers: [u32; 3], digest_bytes: u16) -> Kdf {
    Kdf::Finalist(Finalist {
        kind,
        parameters: Parameters { numbers, digest_bytes: digest_bytes as usize },
    })
}

/// The field before the costs, with its `$`, if there is one.
fn version(kind: Kind) -> &'static str {
    match kind {
        Kind::CatenaDragonfly | Kind::CatenaButterfly => "",
        Kind::Battcrypt => "v=0$",
        Kind::Makwa | Kind::Parallel | Kind::Pufferfish => "v=1$",
        Kind::Pomelo => "v=2$",
        Kind::Lyra2 | Kind::Lyra2Blamka => "v=3$",
    }
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let kind = Finalist::of(scheme.kdf).kind;
    let text = scheme.after_prefix(text)?.strip_prefix(version(kind));
    let (costs, rest) = text::field(text.ok_or(Malformed::Version(text::field(version(kind)).0))?);
    let names = Vec::from_iter(kind.facts().costs.iter().map(|(name, _)| *name));
    let (numbers, (salt, digest)) = (text::named_numbers(costs, &names)?, text::field(rest));
    let AnyLength { bytes, digest } = AnyLength::of_phc(digest)?;
    Ok(Reading::new(finalist(kind, numbers, bytes), text::decode_base64("salt", salt)?, digest))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let [salt, digest] = [&setting.salt[..], digest].map(|bytes| text::PHC64.encode(bytes));
    let (version, costs) =
        (version(Finalist::of(setting.kdf).kind), setting.kdf.describe().replace(' ', ""));
    format!("{}{version}{costs}${salt}${digest}", scheme.prefixes[0])
}

fn advice(kdf: Kdf) -> Option<Advice> {
    (kdf.cost().seconds < 0.01).then_some(Advice::LowCost(
        "Use Argon2id or yescrypt, with the costs that `saltmine cost` finds.",
    ))
}
