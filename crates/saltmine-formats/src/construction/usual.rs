//! The constructions that applications are known to use. `F` stands for the function.

use super::known;
use crate::hashes::any_function;
use crate::hashes::digests::{SSHA, SSHA256, SSHA512};
use crate::kdf::digest::Function::{self, Md5, Sha1, Sha224, Sha256, Sha384, Sha512};
use crate::kdf::expression::{Expression, Inputs, Repeat};
use crate::{Kdf, Scheme};

const USUAL: [&str; 12] = [
    "F(password.salt)",
    "F(salt.password)",
    "F(F(password).salt)",
    "F(salt.F(password))",
    "F(F(salt).F(password))",
    "F(salt.password.salt)",
    "F(salt.F(salt.F(password)))",
    "hmac_F(salt,password)",
    "hmac_F(password,salt)",
    "F(raw(salt).password)",
    "F(password.raw(salt))",
    // ASP.NET Membership.
    "F(unbase64(salt).utf16(password))",
];
const RARER: [&str; 22] = [
    "F(password)",
    "F(F(password))",
    "F(raw(F(password)))",
    "F(md5(password))",
    "F(sha1(password))",
    "F(utf16(password))",
    "F(name.password)",
    "F(password.name)",
    "F(lower(name).password)",
    "F(name.':'.password)",
    "F(salt.':'.password)",
    "F(password.':'.salt)",
    "F(password.'{'.salt.'}')",
    "F(md5(password).salt)",
    "F(salt.md5(password))",
    "F(F(password).F(salt))",
    "F(F(password.salt))",
    "F(F(salt.password))",
    "F(utf16(password.salt))",
    "F(utf16(salt.password))",
    "F(unbase64(salt).password)",
    "F(password.unbase64(salt))",
];

/// Loops, each as its first value and its step.
const LOOPS: [&str; 10] = [
    "F(salt.password),F(raw(last))",
    "F(salt.password),F(last)",
    "F(password.salt),F(raw(last))",
    "F(password.salt),F(last)",
    "F(password),F(raw(last))",
    "F(password),F(last)",
    "F(salt.password),F(raw(last).password)",
    "F(raw(salt).password),F(raw(last))",
    "F(unbase64(salt).password),F(raw(last))",
    // Symfony.
    "F(password.'{'.salt.'}'),F(raw(last).password.'{'.salt.'}')",
];
const MOST_ITERATIONS: u32 = 100_000;
const MOST_PBKDF2_ITERATIONS: u32 = 1_000_000;

fn each(forms: &[&str], functions: impl Iterator<Item = Function>) -> Vec<&'static Scheme> {
    let scheme = |form: &&str, function: Function| match (*form, function) {
        // Stores know these by their other names.
        ("F(password.salt)", Sha1) => &SSHA,
        ("F(password.salt)", Sha256) => &SSHA256,
        ("F(password.salt)", Sha512) => &SSHA512,
        _ => known(&form.replace('F', function.name())),
    };
    functions.flat_map(|function| forms.iter().map(move |form| scheme(form, function))).collect()
}

/// Those that are worth trying on any salted digest of so many `bytes`.
pub fn usual(bytes: usize) -> Vec<&'static Scheme> {
    each(
        &USUAL,
        [Md5, Sha1, Sha224, Sha256, Sha384, Sha512]
            .into_iter()
            .filter(|function| function.bytes() == bytes),
    )
}

/// Many more, for when a password is known. They include the usual ones.
fn rarer(bytes: usize) -> Vec<&'static Scheme> {
    let functions = || Function::ALL.iter().copied().filter(|function| function.bytes() == bytes);
    [each(&USUAL, functions()), each(&RARER, functions())].concat()
}

/// How many values of the loop of `expression` lead to one that `digest` begins with, or is the start of.
fn iterations(
    expression: Expression,
    password: &[u8],
    salt: &[u8],
    digest: &[u8],
    most: u32,
) -> Option<u32> {
    let (Repeat { step, sums, .. }, inputs) =
        (expression.repeat?, Inputs { password, salt, ..Inputs::default() });
    let mut last = expression.first.value(inputs);
    let mut value = last.clone();
    (1..=most).find(|_| {
        let is_it = value.iter().zip(digest).all(|(own, wanted)| own == wanted);
        last = step.value(Inputs { last: &last, ..inputs });
        value
            .iter_mut()
            .zip(&last)
            .for_each(|(value, last)| *value = if sums { *value ^ last } else { *last });
        is_it
    })
}

/// The construction under which `password` opens the account `name`, given its `digest` and what is
/// `beside` that. It may take some seconds.
pub fn discover(
    name: &[u8],
    digest: &str,
    beside: Option<&[u8]>,
    password: &[u8],
) -> Option<&'static Scheme> {
    let (bytes, hash) =
        (super::digest_in(digest)?.len(), |scheme| super::hash(scheme, name, digest, beside).ok());
    let opens = |&scheme: &&'static Scheme| hash(scheme).is_some_and(|hash| hash.matches(password));
    let functions = Function::ALL.iter().filter(|function| function.bytes() == bytes);
    let loops = functions.flat_map(|function| {
        LOOPS.map(|both| format!("repeat(N,{})", both.replace('F', function.name())))
    });
    let salts = ["", ",raw(salt)", ",unbase64(salt)"];
    let keys = [Sha256, Sha512, Sha1]
        .into_iter()
        .flat_map(|function| salts.map(|salt| format!("pbkdf2_{}(N{salt})", function.name())));
    let counted = |form: String| {
        let hash = hash(known(&form.replace('N', "2")))?;
        let (expression, most) = match hash.setting.kdf {
            Kdf::Pbkdf2(own) => (any_function::pbkdf2(own.function, 1), MOST_PBKDF2_ITERATIONS),
            kdf => (Expression::of(kdf), MOST_ITERATIONS),
        };
        let count = iterations(expression, password, &hash.setting.salt, &hash.digest, most)?;
        Some(known(&form.replace('N', &count.to_string()))).filter(opens)
    };
    rarer(bytes).into_iter().find(opens).or_else(|| loops.chain(keys).find_map(counted))
}
