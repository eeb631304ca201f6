//! The lines for a slot of LUKS 1. John's has the header. hashcat's has the volume's first sector in
//! place of the key's digest, and so finds a password only where that sector is not random.

use super::{Slot, header};
use crate::files::common::{Fault, Line, armor};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::kdf::stripes::SECTOR;
use crate::{Hash, Setting};

/// What a line has before a slot's stripes, and after them.
pub struct Ends {
    is_johns: bool,
    before: String,
    after: String,
}

impl Ends {
    pub fn hashcats(
        names: [&str; 3],
        (key_bytes, rounds): (u64, u32),
        salt: &[u8],
        sector: &[u8],
    ) -> Self {
        let before =
            format!("{}${}${rounds}${}", names.join("$"), 8 * key_bytes, hex::encode(salt));
        Self { is_johns: false, before, after: hex::encode(sector) }
    }

    /// John takes the slot that has the fewest iterations.
    pub fn johns(header: &[u8], digest: &[u8]) -> Self {
        Self {
            is_johns: true,
            before: format!("{}${}", header.len(), hex::encode(header)),
            after: hex::encode(digest),
        }
    }
}

pub fn write(Ends { is_johns, before, after }: &Ends, stripes: &[u8]) -> String {
    let own = if *is_johns {
        format!("{}${}", stripes.len(), data_encoding::BASE64.encode(stripes))
    } else {
        hex::encode(stripes)
    };
    format!("$luks$1${before}${own}${after}")
}

pub fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '$');
    let (_, name) = (line.text()?, line.text()?);
    if name.parse() == Ok(header::FIRST_BYTES) {
        let (bytes, _, stripes) = (line.hex()?, line.text()?, armor::decode(line.text()?)?);
        let slots = header::first(&bytes, &|_, count| {
            Some(stripes.clone())
                .filter(|own| own.len() as u64 == count && own.len() > SECTOR)
                .ok_or(Fault::CutShort)
        })?;
        let slot =
            slots.into_iter().filter_map(|(_, slot)| slot.ok()).find(|slot| slot.line.is_some());
        return slot.ok_or(Fault::Damaged("key slot"))?.into_hash();
    }
    let (cipher, mode, bits, rounds): (_, _, u16, _) =
        (line.text()?, line.text()?, line.number()?, line.number()?);
    let (function, key_bytes, salt) = (header::function(name)?, u64::from(bits / 8), line.hex()?);
    let stripes = Setting::new(
        header::stripes((&format!("{cipher}-{mode}"), key_bytes), function, key_bytes, 4000)?,
        line.hex()?,
    );
    let sector =
        Some(line.hex()?).filter(|sector| sector.len() == SECTOR).ok_or(Fault::CutShort)?;
    let line = Some(Ends::hashcats([name, cipher, mode], (key_bytes, rounds), &salt, &sector));
    Slot {
        setting: Setting::new(Pbkdf2::new(function, rounds, bits / 8), salt),
        stripes,
        digest: None,
        sector: Some(sector),
        line,
    }
    .into_hash()
}
