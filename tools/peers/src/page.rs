//! The performance page's table. A run replaces only the cells that it measures, so that the card
//! and the core may be different machines'.

use crate::cases::CASES;
use crate::plot;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

const HEADINGS: &str =
    "| scheme | job | CUDA | OpenCL | hashcat | ratio | ceiling | one core | its peer | ratio |";
const RULE: &str = "|---|---|---|---|---|---|---|---|---|---|";
/// The places of the cells.
pub const CUDA: usize = 2;
pub const OPENCL: usize = 3;
pub const HASHCAT: usize = 4;
pub const CARD_RATIO: usize = 5;
pub const CEILING: usize = 6;
pub const CORE: usize = 7;
pub const CORE_PEER: usize = 8;
pub const CORE_RATIO: usize = 9;

pub type Row = [String; 10];

pub struct Page {
    path: PathBuf,
    before: String,
    rows: Vec<Row>,
    after: String,
}

impl Page {
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).with_context(|| path.display().to_string())?;
        let parts = text
            .split_once(&format!("{HEADINGS}\n{RULE}"))
            .and_then(|(before, rest)| Some((before, rest.split_once("\n\n")?)));
        let (before, (table, after)) =
            parts.with_context(|| format!("{}: it lacks the table", path.display()))?;
        let row = |line: &str| {
            let mut cells = line.split('|').skip(1);
            std::array::from_fn(|_| cells.next().unwrap_or_default().trim().into())
        };
        Ok(Self {
            path: path.into(),
            before: before.into(),
            rows: table.lines().skip(1).map(row).collect(),
            after: after.into(),
        })
    }

    pub fn row(&mut self, scheme: &str, job: &str) -> &mut Row {
        let place = self.rows.iter().position(|row| row[0] == scheme && row[1] == job);
        let place = place.unwrap_or_else(|| {
            let mut row = Row::default();
            (row[0], row[1]) = (scheme.into(), job.into());
            self.rows.push(row);
            self.rows.len() - 1
        });
        &mut self.rows[place]
    }

    /// Rewrites the line that begins `- The card:` or `- The core:`.
    pub fn name(&mut self, kind: &str, hardware: &str) {
        let start = format!("- The {kind}:");
        let renamed = |line: &str| {
            if line.starts_with(&start) { format!("{start} {hardware}\n") } else { line.into() }
        };
        self.before = self.before.split_inclusive('\n').map(renamed).collect();
    }

    /// Also writes the plot beside it.
    pub fn write(&mut self) -> Result<()> {
        self.rows.sort_by_key(|row| CASES.iter().position(|case| case.name == row[0]));
        let table = String::from_iter(self.rows.iter().map(|row| line(row) + "\n"));
        fs::write(
            &self.path,
            format!("{}{HEADINGS}\n{RULE}\n{table}\n{}", self.before, self.after),
        )?;
        Ok(fs::write(self.path.with_extension("svg"), plot::draw(&self.rows)?)?)
    }
}

pub fn line(row: &Row) -> String {
    format!("| {} |", row.join(" | ")).replace("|  ", "| ")
}

/// Three significant digits, such as `81.0 M`.
pub fn scaled(rate: f64) -> String {
    let power = (rate.log10() / 3.0).clamp(0.0, 3.0) as usize;
    let rate = rate / 1000f64.powi(power as i32);
    let decimals = 2 - rate.log10().clamp(0.0, 2.0) as usize;
    format!("{rate:.decimals$}{}", ["", " k", " M", " G"][power])
}

/// Bold where we lose.
pub fn ratio(ours: f64, theirs: f64) -> String {
    let ratio = scaled(ours / theirs);
    if ours / theirs < 0.995 { format!("**{ratio}**") } else { ratio }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_keeps_the_text_and_the_cells_that_it_did_not_measure() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("page.md");
        let text = |core: &str, rows: &str| {
            format!("- The core: {core}\n\n{HEADINGS}\n{RULE}\n{rows}\n\nMore.\n")
        };
        fs::write(&path, text("old", "| nt | mask of 7 | 2.00 G | | 1.00 G | 2.00 | | | | |"))
            .unwrap();
        let mut page = Page::read(&path).unwrap();
        page.row("nt", "mask of 7")[CORE_RATIO] = ratio(1.0, 2.0);
        page.row("yescrypt", "mask of 7")[CORE] = scaled(81.04e6);
        page.name("core", "new");
        page.write().unwrap();
        let rows = "| yescrypt | mask of 7 | | | | | | 81.0 M | | |\n\
                    | nt | mask of 7 | 2.00 G | | 1.00 G | 2.00 | | | | **0.50** |";
        assert_eq!(fs::read_to_string(&path).unwrap(), text("new", rows));
        assert_eq!(
            fs::read_to_string(path.with_extension("svg")).unwrap().matches("<use").count(),
            2 + 3 * 2
        );
    }
}
