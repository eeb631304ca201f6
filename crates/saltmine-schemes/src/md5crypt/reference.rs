//! md5crypt in plain form, over RustCrypto's MD5.

use md5::{Digest, Md5};

pub fn md5crypt(password: &[u8], prefix: &[u8], salt: &[u8]) -> [u8; 16] {
    let alternate = Md5::digest([password, salt, password].concat());
    let mut message = [password, prefix, salt].concat();
    message.extend(alternate.iter().cycle().take(password.len()));
    let mut bits = password.len();
    while bits > 0 {
        message.push(if bits & 1 == 1 { 0 } else { password[0] });
        bits >>= 1;
    }

    let mut digest = Md5::digest(message);
    for round in 0..super::ROUNDS {
        let (first, last) =
            if round % 2 == 1 { (password, &digest[..]) } else { (&digest[..], password) };
        let mut hasher = Md5::new_with_prefix(first);
        if round % 3 != 0 {
            hasher.update(salt);
        }
        if round % 7 != 0 {
            hasher.update(password);
        }
        digest = hasher.chain_update(last).finalize();
    }
    digest.into()
}
