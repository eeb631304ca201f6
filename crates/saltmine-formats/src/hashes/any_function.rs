//! The usual terms, for whichever function a hash's text names.

use crate::Hash;
use crate::kdf::digest::Function::{self, *};
use crate::kdf::expression::Term::{self, Hmac, Join, Last, Password, Salt, Text};
use crate::kdf::expression::{Expression, Repeat};

/// Defines `$name(function)`, the term that `$term` is when `F` is that function.
macro_rules! for_each_function {
    ($name:ident, $term:expr) => {
        for_each_function!($name, $term, Md4 Md5 Sha1 Sha224 Sha256 Sha384 Sha512 Ripemd160 Sha3_224 Sha3_256 Sha3_384 Sha3_512);
    };
    ($name:ident, $term:expr, $($function:ident)+) => {
        pub const fn $name(function: Function) -> &'static Term {
            match function {
                $($function => {
                    const F: Function = $function;
                    &$term
                })+
            }
        }
    };
}

for_each_function!(salt_first, Term::Hash(F, &[Salt, Password]));
for_each_function!(salt_last, Term::Hash(F, &[Password, Salt]));
for_each_function!(again, Term::Hash(F, &[Last]));
for_each_function!(keyed_by_salt, Hmac(F, &Salt, &Password));
for_each_function!(first_hmac, Hmac(F, &Password, &Join(&[Salt, Text(&[0, 0, 0, 1])])));
for_each_function!(next_hmac, Hmac(F, &Password, &Last));

/// So many `steps` after the digest of salt and password, each of which hashes the last digest. This is PBKDF1.
pub const fn rehashed(function: Function, steps: u32) -> Expression {
    Expression::new(salt_first(function)).then(steps, again(function))
}

/// The first block of PBKDF2, for a function that has no kernels of its own for that.
pub const fn pbkdf2(function: Function, steps: u32) -> Expression {
    Expression {
        first: first_hmac(function),
        repeat: Some(Repeat { step: next_hmac(function), steps, sums: true }),
    }
}

/// The only function of `hash`.
pub fn function_of(hash: &Hash) -> Function {
    Expression::of(hash.setting.kdf).functions().next().expect("it hashes")
}
