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

    /// The better of our turns. One that finished counts before any that only has a steady rate.
    pub fn max(self, other: Self) -> Self {
        let merit = |rate: Self| (rate.steady.is_none() && rate.whole > 0.0, rate.best());
        if merit(other) > merit(self) { other } else { self }
    }

    /// Our figure. Our start is left out only where the peer's is.
    pub fn beside(self, peer: Option<Self>) -> f64 {
        if peer.is_some_and(|peer| peer.steady.is_none()) { self.whole } else { self.best() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_any_turn_finished_is_timed_by_the_wall() {
        let (cold, warm) =
            (Rate { whole: 2.0, steady: Some(9.0) }, Rate { whole: 6.0, steady: None });
        let best = |turns: &[Rate]| turns.iter().copied().fold(Rate::default(), Rate::max).best();
        assert_eq!([best(&[cold]), best(&[cold, warm]), best(&[warm, cold])], [9.0, 6.0, 6.0]);
    }
}
