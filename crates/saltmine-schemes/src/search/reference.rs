//! The search of a scheme that has no fast path.

use super::{Batch, Hit, Pair, Searcher, in_waves, key_of};
use crate::{Scheme, Setting};
use saltmine_devices::{Result, Stop};

pub struct ByReference<S: ?Sized + 'static>(pub &'static S);

impl<S: Scheme + ?Sized> Searcher for ByReference<S> {
    fn width(&self, _: &Setting) -> usize {
        1
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let key = |pair: &Pair<'_>| {
            stop.check()?;
            Ok(key_of(&self.0.reference(&Vec::from_iter(pair.password()), pair.setting())))
        };
        in_waves(batch, |_| 64, |wave| wave.iter().map(key).collect())
    }

    fn variant(&self) -> String {
        "the reference".into()
    }
}
