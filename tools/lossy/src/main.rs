//! saltmine with searches that lose one hit in 61, which is too few for a kernel's own proof to see.

use saltmine_engine::Wrapper;
use saltmine_engine::devices::{Device, Result, Stop};
use saltmine_engine::kernels::{Batch, Hit, Searcher};
use saltmine_engine::schemes::Setting;
use std::sync::Arc;

#[derive(Debug)]
struct Losing;

impl Wrapper for Losing {
    fn wrap(&self, _: &Device, searcher: Box<dyn Searcher>) -> Box<dyn Searcher> {
        Box::new(Lossy(searcher))
    }
}

struct Lossy(Box<dyn Searcher>);

impl Searcher for Lossy {
    fn width(&self, setting: &Setting) -> usize {
        self.0.width(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        Ok(self.0.search(batch, stop)?.into_iter().filter(|hit| hit.guess % 61 != 60).collect())
    }

    fn variant(&self) -> String {
        self.0.variant()
    }
}

fn main() {
    saltmine::main(Some(Arc::new(Losing)))
}
