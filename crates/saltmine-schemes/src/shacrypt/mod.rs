//! sha256crypt (`$5$`) and sha512crypt (`$6$`), as in Ulrich Drepper's "Unix crypt using SHA-256
//! and SHA-512".

use crate::crypt_loop::{self, Inputs, Recipe, bits_of};
use crate::primitives::{BlockHash, Sha256, Sha512, Text, hash};
use crate::search::Searcher;
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use saltmine_lanes::Vector;
use sha2::Digest;
use std::marker::PhantomData;
use std::sync::Arc;

const ROUNDS: CostScale = CostScale { range: 1000..=999_999_999, usual: 5000 };

pub struct ShaCrypt<H> {
    about: About,
    round_seconds: f64,
    /// Digests are written in triples of bytes. Each is rotated this much further than the last.
    triple_rotation: usize,
    reference: fn(&[u8], &[u8], sha_crypt::Params) -> Vec<u8>,
    digest: fn(&[u8]) -> Vec<u8>,
    hash: PhantomData<H>,
}

pub static SHA256CRYPT: ShaCrypt<Sha256> = ShaCrypt {
    about: About {
        name: "sha256crypt",
        summary: "Linux, Solaris",
        prefixes: &["$5$"],
        significant_bytes: None,
        costs: Some(ROUNDS),
    },
    round_seconds: 100e-9,
    triple_rotation: 2,
    reference: |password, salt, rounds| sha_crypt::sha256_crypt(password, salt, rounds).to_vec(),
    digest: |message| sha2::Sha256::digest(message).to_vec(),
    hash: PhantomData,
};

pub static SHA512CRYPT: ShaCrypt<Sha512> = ShaCrypt {
    about: About {
        name: "sha512crypt",
        summary: "Red Hat, SUSE, and most Linux until 2021",
        prefixes: &["$6$"],
        significant_bytes: None,
        costs: Some(ROUNDS),
    },
    round_seconds: 300e-9,
    triple_rotation: 1,
    reference: |password, salt, rounds| sha_crypt::sha512_crypt(password, salt, rounds).to_vec(),
    digest: |message| sha2::Sha512::digest(message).to_vec(),
    hash: PhantomData,
};

impl<H: BlockHash> ShaCrypt<H> {
    fn digest_order(&self) -> Vec<usize> {
        let third = H::DIGEST_BYTES / 3;
        let triple = |i: usize| [2, 1, 0].map(|j| i + (j + i * self.triple_rotation) % 3 * third);
        (0..third).flat_map(triple).chain(3 * third..H::DIGEST_BYTES).collect()
    }
}

/// The rounds that `text` asks for, held within the range as the original code does.
fn read_rounds(text: &str) -> Result<(u32, Option<String>), String> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("the rounds are not a number".into());
    }
    let rounds = text.parse().unwrap_or(u32::MAX).clamp(*ROUNDS.range.start(), *ROUNDS.range.end());
    let warning = || format!("libxcrypt refuses rounds={text}; it is tested as rounds={rounds}");
    Ok((rounds, (rounds.to_string() != text).then(warning)))
}

impl<H: BlockHash> Scheme for ShaCrypt<H> {
    fn about(&self) -> &About {
        &self.about
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let text = text::after_prefix(text, self.about.prefixes)?;
        let ((rounds, warning), text) = match text.strip_prefix("rounds=").map(text::field) {
            Some((rounds, rest)) => (read_rounds(rounds)?, rest),
            None => ((ROUNDS.usual, None), text),
        };
        let (salt, digest) = text::plain_salt(text, Self::MAX_SALT)?;
        Ok(Reading { setting: Setting::new(&[rounds], salt), digest, warning })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::decode_shuffled(text, &self.digest_order())
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let (rounds, salt) = (setting.parameters[0], String::from_utf8_lossy(&setting.salt));
        let is_implied = rounds == ROUNDS.usual && !salt.starts_with("rounds=");
        let rounds = if is_implied { String::new() } else { format!("rounds={rounds}$") };
        let digest = text::encode_shuffled(digest, &self.digest_order());
        format!("{}{rounds}{salt}${digest}", self.about.prefixes[0])
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[cost], &text::random_digits(&random))
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Cost { seconds: f64::from(setting.parameters[0]) * self.round_seconds, memory: 0 }
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        format!("{} rounds", setting.parameters[0])
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        (setting.parameters[0] < 200_000)
            .then_some(Advice::LowCost("Use yescrypt or Argon2id, or else 500,000 rounds or more."))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let rounds = sha_crypt::Params::new(setting.parameters[0]).expect("rounds within range");
        (self.reference)(password, &setting.salt, rounds)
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

impl<H: BlockHash> Recipe for ShaCrypt<H> {
    type Hash = H;
    const MAX_SALT: usize = 16;

    fn start<V: Vector<Scalar = H::Scalar>>(
        &self,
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
            sequence.set_lane(lane, (self.digest)(&message).into_iter().take(salt.length));
        }
        Inputs { digest, password, salt: sequence }
    }

    fn start_source(&self, source: Source) -> Source {
        source.code(include_str!("start.h"))
    }

    fn start_bytes(password_length: usize) -> usize {
        8192 + password_length * (password_length + 16)
    }
}
