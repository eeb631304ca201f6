//! What goes into the first round. The C files here are the twins of these functions.

use super::Inputs;
use saltmine_core::kdf::crypt::Kind;
use saltmine_core::kdf::digest::Function;
use saltmine_devices::gpu::Source;
use saltmine_digests::{BlockHash, Md5, Text, hash};
use saltmine_lanes::Vector;
use std::num::Wrapping;

/// Password and salt keep their lengths.
pub fn inputs<H: BlockHash, V: Vector<Scalar = H::Scalar>>(
    kind: Kind,
    password: Text<H, V>,
    salt: Text<H, V>,
) -> Inputs<H, V> {
    // The test on the function keeps each from compiling the starts of the others.
    if kind.has_even_rounds() {
        Inputs { digest: hash(&[&salt, &password]), password, salt }
    } else if const { H::DIGEST_BYTES > Md5::DIGEST_BYTES } {
        let function = if kind == Kind::Sha512 { Function::Sha512 } else { Function::Sha256 };
        sha_crypt(function, password, salt)
    } else {
        md5crypt(kind, password, salt)
    }
}

fn md5crypt<H: BlockHash, V: Vector<Scalar = H::Scalar>>(
    kind: Kind,
    password: Text<H, V>,
    salt: Text<H, V>,
) -> Inputs<H, V> {
    let alternate = hash(&[&password, &salt, &password]).cycled(password.length);
    let prefix = Text::constant(kind.md5_prefix());
    let (zero, first_byte) = (Text::zeros(1), password.cycled(password.length.min(1)));
    let mut parts = vec![&password, &prefix, &salt, &alternate];
    parts.extend(bits_of(password.length).map(|bit| if bit { &zero } else { &first_byte }));
    Inputs { digest: hash(&parts), password, salt }
}

fn sha_crypt<H: BlockHash, V: Vector<Scalar = H::Scalar>>(
    function: Function,
    password: Text<H, V>,
    salt: Text<H, V>,
) -> Inputs<H, V> {
    // Steps 1 to 12: digest A, by way of digest B.
    let alternate = hash(&[&password, &salt, &password]);
    let cycled = alternate.cycled(password.length);
    let mut parts = vec![&password, &salt, &cycled];
    parts.extend(bits_of(password.length).map(|bit| if bit { &alternate } else { &password }));
    let digest = hash(&parts);

    // Steps 13 to 16: sequence P.
    let password = hash(&vec![&password; password.length]).cycled(password.length);

    // Steps 17 to 20: sequence S. Its message differs in length from lane to lane.
    let mut sequence = Text::zeros(salt.length);
    for lane in 0..V::LANES {
        let bytes: Vec<u8> = (0..salt.length).map(|i| salt.byte(lane, i)).collect();
        let message = bytes.repeat(16 + usize::from(digest.byte(lane, 0)));
        sequence.set_lane(lane, function.digest(&message).into_iter().take(salt.length));
    }
    Inputs { digest, password, salt: sequence }
}

/// The low bits of `length` up to its highest one, from the lowest on.
fn bits_of(length: usize) -> impl Iterator<Item = bool> {
    (0..usize::BITS - length.leading_zeros()).map(move |bit| length >> bit & 1 != 0)
}

/// Appends the C function `start`.
pub fn describe(kind: Kind, source: Source) -> Source {
    match kind {
        Kind::Md5 | Kind::Apr1 | Kind::Aix => {
            let prefix = Text::<Md5, Wrapping<u32>>::constant(kind.md5_prefix());
            // An array may not be empty.
            let words = prefix.words.iter().chain(&[Wrapping(0)]);
            let words = Vec::from_iter(words.map(|word| format!("{word:#x}")));
            source
                .define("PREFIX_WORDS", words.join(", "))
                .define("PREFIX_LENGTH", prefix.length)
                .code(include_str!("md5crypt.h"))
        }
        Kind::Sha256 | Kind::Sha512 | Kind::MySql => source.code(include_str!("shacrypt.h")),
        Kind::Phpass | Kind::Drupal => source.code(include_str!("phpass.h")),
    }
}

/// About how many bytes that hashes for a password of `length`.
pub fn bytes(kind: Kind, length: usize) -> usize {
    match kind {
        Kind::Md5 | Kind::Apr1 | Kind::Aix => 256 + 4 * length,
        Kind::Sha256 | Kind::Sha512 | Kind::MySql => 8192 + length * (length + 16),
        Kind::Phpass | Kind::Drupal => 64 + length,
    }
}
