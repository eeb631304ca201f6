//! The spellings of PBKDF2 that are not iterations, salt and digest with a separator between them.

use crate::{Malformed, text};

/// The iterations, the salt and the digest.
pub type Parts = (u32, Vec<u8>, Vec<u8>);

/// Those of `rest`, if it is in such a spelling after `prefix`.
pub fn parts(prefix: &str, rest: &str) -> Option<Result<Parts, Malformed>> {
    Some(match prefix {
        "$p5k2$" => p5k2(rest),
        "{PBKDF2_SHA256}" => directory_server(rest),
        "{PBKDF2}" if rest.starts_with("$1$") => dovecot(&rest[3..]),
        "{pbkdf2}" => spring(rest, 185_000, 8),
        "{pbkdf2@SpringSecurity_v5_8}" => spring(rest, 310_000, 16),
        _ => return None,
    })
}

/// Cryptacular pads its base 64, and Litzenberger's module salts with all of its setting.
fn p5k2(rest: &str) -> Result<Parts, Malformed> {
    let [rounds, salt, digest] = text::fields(rest, '$');
    let count = if rounds.is_empty() { Ok(400) } else { u32::from_str_radix(rounds, 16) };
    let count = count
        .map_err(|_| Malformed::Spelling { field: "count of iterations", expected: "in hex" })?;
    let decode = |field, text: &str| {
        text::decode_base64(field, &text.replace(['-', '.'], "+").replace('_', "/"))
    };
    let salt = if digest.ends_with('=') {
        decode("salt", salt)?
    } else {
        format!("$p5k2${rounds}${salt}").into()
    };
    Ok((count, salt, decode("digest", digest)?))
}

/// 389-ds has the iterations, 64 bytes of salt and 256 of key.
fn directory_server(rest: &str) -> Result<Parts, Malformed> {
    let all = text::exactly("hash", text::decode_base64("hash", rest)?, 4 + 64 + 256)?;
    Ok((u32::from_be_bytes(all.as_chunks().0[0]), all[4..68].into(), all[68..].into()))
}

fn dovecot(rest: &str) -> Result<Parts, Malformed> {
    let [salt, rounds, digest] = text::fields(rest, '$');
    Ok((text::iterations(rounds)?, salt.into(), text::decode_hex("digest", digest)?))
}

/// Spring's id stands for the iterations and the length of the salt.
fn spring(rest: &str, rounds: u32, salt_bytes: usize) -> Result<Parts, Malformed> {
    let both = text::exact_hex("hash", rest, salt_bytes + 32)?;
    Ok((rounds, both[..salt_bytes].into(), both[salt_bytes..].into()))
}
