//! Improvements that take time to make, such as a specialised kernel or a tuning.

use super::Gpu;
use crate::{Result, When, contain_panic};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;

/// A value that is made once enough time has been spent without it.
pub struct Deferred<T> {
    when: When,
    /// How much longer to do without.
    patience: Mutex<Duration>,
    first_request: Once,
    started: AtomicBool,
    value: Arc<OnceLock<Result<T>>>,
}

impl<T: Send + Sync + 'static> Deferred<T> {
    /// Under [`When::Repaid`], the value is made after `patience` was spent without it.
    pub fn new(when: When, patience: Duration) -> Self {
        Self {
            when,
            patience: patience.into(),
            first_request: Once::new(),
            started: false.into(),
            value: Arc::default(),
        }
    }

    /// Notes device time that the value would have shortened.
    pub fn spent_without(&self, time: Duration) {
        let mut patience = self.patience.lock();
        *patience = patience.saturating_sub(time);
    }

    /// The value if it has been made.
    pub fn made(&self) -> Option<&T> {
        self.value.get()?.as_ref().ok()
    }

    /// The value if it is ready. `make` runs at most once: right now if `is_cached` says that it
    /// will be quick, and otherwise in the background when its time has come.
    pub fn get(
        &self,
        gpu: &Gpu,
        is_cached: impl FnOnce() -> bool,
        make: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Option<&T>> {
        let mut make = Some(make);
        self.first_request.call_once(|| {
            if self.when == When::Upfront || self.when == When::Repaid && is_cached() {
                self.started.store(true, Ordering::Relaxed);
                make.take().map(|make| self.value.get_or_init(make));
            }
        });
        if let Some(make) = make
            && self.when == When::Repaid
            && self.patience.lock().is_zero()
            && !self.started.swap(true, Ordering::Relaxed)
        {
            let value = self.value.clone();
            gpu.background.spawn(move || _ = value.get_or_init(|| contain_panic(make)));
        }
        self.value.get().map(|value| value.as_ref().map_err(Clone::clone)).transpose()
    }
}
