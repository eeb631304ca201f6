//! The hash functions, by RustCrypto.

use hmac::{KeyInit, Mac, SimpleHmac};
use sha2::Digest;

macro_rules! functions {
    ($($function:ident $name:literal $bytes:literal $block:literal $reference:ty,)+) => {
        /// A hash function that has kernels.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Function {
            $(#[doc = $name] $function,)+
        }

        impl Function {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$function),+];

            /// What expressions call it.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$function => $name,)+ }
            }

            /// The bytes of its digest.
            pub const fn bytes(self) -> usize {
                match self { $(Self::$function => $bytes,)+ }
            }

            /// The bytes that it takes in at a time.
            pub const fn block_bytes(self) -> usize {
                match self { $(Self::$function => $block,)+ }
            }

            /// The digest of `message`.
            pub fn digest(self, message: &[u8]) -> Vec<u8> {
                match self { $(Self::$function => <$reference>::digest(message).to_vec(),)+ }
            }

            /// The digest of all that `write` passes to its argument.
            pub fn digest_of_pieces(self, write: &mut dyn FnMut(&mut dyn FnMut(&[u8]))) -> Vec<u8> {
                match self { $(Self::$function => {
                    let mut hasher = <$reference>::new();
                    write(&mut |piece| hasher.update(piece));
                    hasher.finalize().to_vec()
                })+ }
            }

            /// Its HMAC (RFC 2104).
            pub fn hmac(self, key: &[u8], message: &[u8]) -> Vec<u8> {
                match self {
                    $(Self::$function => {
                        let mac = SimpleHmac::<$reference>::new_from_slice(key);
                        let mac = mac.expect("HMAC takes any key");
                        mac.chain_update(message).finalize().into_bytes().to_vec()
                    })+
                }
            }
        }
    };
}

functions! {
    Md4 "md4" 16 64 md4::Md4,
    Md5 "md5" 16 64 md5::Md5,
    Sha1 "sha1" 20 64 sha1::Sha1,
    Sha256 "sha256" 32 64 sha2::Sha256,
    Sha512 "sha512" 64 128 sha2::Sha512,
    Sha224 "sha224" 28 64 sha2::Sha224,
    Sha384 "sha384" 48 128 sha2::Sha384,
    Ripemd160 "ripemd160" 20 64 ripemd::Ripemd160,
    Sha3_224 "sha3_224" 28 144 sha3::Sha3_224,
    Sha3_256 "sha3_256" 32 136 sha3::Sha3_256,
    Sha3_384 "sha3_384" 48 104 sha3::Sha3_384,
    Sha3_512 "sha3_512" 64 72 sha3::Sha3_512,
}

impl Function {
    /// The one of this `name`, in any case and with any hyphens or underscores.
    pub fn named(name: &str) -> Option<Self> {
        let plain = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
        Self::ALL.iter().copied().find(|function| plain(function.name()) == plain(name))
    }

    /// Whether one pass of it is a [`Digest`](super::digest::Digest), whose search has shortcuts.
    pub const fn has_own_search(self) -> bool {
        matches!(self, Self::Md4 | Self::Md5 | Self::Sha1 | Self::Sha256 | Self::Sha512)
    }
}
