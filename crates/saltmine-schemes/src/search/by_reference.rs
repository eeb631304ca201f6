use super::{Batch, Hit, Searcher, key_of};
use crate::Scheme;
use saltmine_devices::{Result, Stop};

/// The search that any scheme has for free: its reference, one hash at a time.
pub struct ByReference(pub &'static dyn Scheme);

impl Searcher for ByReference {
    fn width(&self) -> usize {
        1
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        batch.for_each_pair(|pair| {
            stop.check()?;
            let digest = self.0.reference(&pair.parts.concat(), &pair.salt.setting);
            hits.extend(pair.hit(key_of(&digest)));
            Ok(())
        })?;
        Ok(hits)
    }

    fn variant(&self) -> String {
        "reference".into()
    }
}
