//! How the runs of two programs are compared.

/// What one run of a job showed, in hashes a second.
#[derive(Clone, Copy, Default)]
pub struct Rate {
    /// Over the wall time, start included.
    pub whole: f64,
    /// Without the start, for a job that was not finished.
    pub steady: Option<f64>,
}

impl Rate {
    /// Of a benchmark that has no start.
    pub fn steady(rate: f64) -> Self {
        Self { whole: rate, steady: Some(rate) }
    }

    /// The figure that flatters it most.
    pub fn best(self) -> f64 {
        self.steady.unwrap_or(self.whole)
    }

    pub fn max(self, other: Self) -> Self {
        if other.best() > self.best() { other } else { self }
    }

    /// Our figure. Our start is left out only where the peer's is.
    pub fn beside(self, peer: Option<Self>) -> f64 {
        if peer.is_some_and(|peer| peer.steady.is_none()) { self.whole } else { self.best() }
    }
}
