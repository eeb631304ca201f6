//! md5crypt (`$1$`), and Apache's copy of it (`$apr1$`), which hashes another prefix.

mod reference;

use crate::crypt_loop::{self, Inputs, Recipe, bits_of};
use crate::primitives::{Md5, Text, hash};
use crate::search::Searcher;
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use saltmine_lanes::Vector;
use std::num::Wrapping;
use std::sync::Arc;

const ROUNDS: u32 = 1000;
const DIGEST_ORDER: [usize; 16] = [12, 6, 0, 13, 7, 1, 14, 8, 2, 15, 9, 3, 5, 10, 4, 11];

pub struct Md5Crypt(About);

pub static MD5CRYPT: Md5Crypt = Md5Crypt(About {
    name: "md5crypt",
    summary: "older Linux and BSD, Cisco type 5",
    prefixes: &["$1$"],
    significant_bytes: None,
    costs: None,
});

pub static APR1: Md5Crypt = Md5Crypt(About {
    name: "apr1",
    summary: "the default of Apache's htpasswd",
    prefixes: &["$apr1$"],
    significant_bytes: None,
    costs: None,
});

impl Md5Crypt {
    fn prefix(&self) -> &'static str {
        self.0.prefixes[0]
    }
}

impl Scheme for Md5Crypt {
    fn about(&self) -> &About {
        &self.0
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let (salt, digest) =
            text::plain_salt(text::after_prefix(text, self.0.prefixes)?, Self::MAX_SALT)?;
        Ok(Reading { setting: Setting::new(&[ROUNDS], salt), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::decode_shuffled(text, &DIGEST_ORDER)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let salt = String::from_utf8_lossy(&setting.salt);
        format!("{}{salt}${}", self.prefix(), text::encode_shuffled(digest, &DIGEST_ORDER))
    }

    fn new_setting(&self, _cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[ROUNDS], &text::random_digits(&random[..Self::MAX_SALT]))
    }

    fn cost(&self, _: &Setting) -> Cost {
        Cost { seconds: 120e-6, memory: 0 }
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Outdated("its cost is fixed, and a GPU makes millions of guesses a second"))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        reference::md5crypt(password, self.prefix().as_bytes(), &setting.salt).to_vec()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        crypt_loop::on_cpu(self, cpu)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(crypt_loop::on_gpu(self, gpu))
    }

    fn programs(&self, _: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        crypt_loop::programs(self, password_length)
    }
}

impl Recipe for Md5Crypt {
    type Hash = Md5;
    const MAX_SALT: usize = 8;

    fn start<V: Vector<Scalar = u32>>(
        &self,
        password: Text<Md5, V>,
        salt: Text<Md5, V>,
    ) -> Inputs<Md5, V> {
        let alternate = hash(&[&password, &salt, &password]).cycled(password.length);
        let prefix = Text::constant(self.prefix().as_bytes());
        let (zero, first_byte) = (Text::zeros(1), password.cycled(password.length.min(1)));
        let mut parts = vec![&password, &prefix, &salt, &alternate];
        parts.extend(bits_of(password.length).map(|bit| if bit { &zero } else { &first_byte }));
        Inputs { digest: hash(&parts), password, salt }
    }

    fn start_source(&self, source: Source) -> Source {
        let prefix = Text::<Md5, Wrapping<u32>>::constant(self.prefix().as_bytes());
        let words: Vec<String> = prefix.words.iter().map(|word| format!("{word:#x}")).collect();
        source
            .define("PREFIX_WORDS", words.join(", "))
            .define("PREFIX_LENGTH", prefix.length)
            .code(include_str!("start.h"))
    }

    fn start_bytes(password_length: usize) -> usize {
        256 + 4 * password_length
    }
}
