//! The file of all figures, and what is made from it: the page's table and its plot. A run replaces
//! only the cells that it measures, so that the card and the core may be different machines'.

use crate::cases::CASES;
use crate::plot;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

const HEADINGS: [&str; 10] = [
    "scheme", "job", "CUDA", "OpenCL", "hashcat", "ratio", "ceiling", "one core", "its peer",
    "ratio",
];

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
    /// The lines that name the hardware.
    comments: Vec<String>,
    rows: Vec<Row>,
}

fn cells<'a>(mut cells: impl Iterator<Item = &'a str>) -> Row {
    std::array::from_fn(|_| cells.next().unwrap_or_default().trim().into())
}

impl Page {
    /// The figures lie beside the page at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        let figures = path.with_extension("tsv");
        let text = fs::read_to_string(&figures).with_context(|| figures.display().to_string())?;
        let (comments, rows): (Vec<&str>, Vec<&str>) =
            text.lines().partition(|line| line.starts_with('#'));
        Ok(Self {
            path: path.into(),
            comments: comments.into_iter().map(Into::into).collect(),
            rows: rows.iter().skip(1).map(|line| cells(line.split('\t'))).collect(),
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

    /// Names the card or the core.
    pub fn name(&mut self, kind: &str, hardware: &str) {
        let start = format!("# {kind}:");
        self.comments.retain(|line| !line.starts_with(&start));
        self.comments.push(format!("{start} {hardware}"));
        self.comments.sort();
    }

    /// The page keeps its own choice of rows.
    pub fn write(&mut self) -> Result<()> {
        self.rows.sort_by_key(|row| CASES.iter().position(|case| case.name == row[0]));
        let rows =
            [HEADINGS.join("\t")].into_iter().chain(self.rows.iter().map(|row| row.join("\t")));
        let lines = self.comments.iter().cloned().chain(rows);
        fs::write(
            self.path.with_extension("tsv"),
            String::from_iter(lines.map(|line| line + "\n")),
        )?;

        let renewed = |text: &str| {
            let old = cells(text.split('|').skip(1));
            self.rows.iter().find(|row| row[..2] == old[..2]).map_or(text.into(), line) + "\n"
        };
        let page =
            fs::read_to_string(&self.path).with_context(|| self.path.display().to_string())?;
        fs::write(&self.path, String::from_iter(page.lines().map(renewed)))?;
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

pub fn ratio(ours: f64, theirs: f64) -> String {
    scaled(ours / theirs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_keeps_the_text_and_the_cells_that_it_did_not_measure() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("page.md");
        let figures =
            |core: &str, rows: &str| format!("# core: {core}\n{}\n{rows}\n", HEADINGS.join("\t"));
        let nt = "nt\tmask of 7\t2.00 G\t\t1.00 G\t2.00\t\t\t\t";
        fs::write(path.with_extension("tsv"), figures("old", nt)).unwrap();
        fs::write(&path, "Text.\n| nt | mask of 7 | stale |\n| nt | other |\n").unwrap();

        let mut page = Page::read(&path).unwrap();
        page.row("nt", "mask of 7")[CORE_RATIO] = ratio(1.0, 2.0);
        page.row("yescrypt", "mask of 7")[CORE] = scaled(81.04e6);
        page.name("core", "new");
        page.write().unwrap();

        let read = |ending: &str| fs::read_to_string(path.with_extension(ending)).unwrap();
        assert_eq!(
            read("tsv"),
            figures("new", &format!("yescrypt\tmask of 7\t\t\t\t\t\t81.0 M\t\t\n{nt}0.50"))
        );
        assert_eq!(
            read("md"),
            "Text.\n| nt | mask of 7 | 2.00 G | | 1.00 G | 2.00 | | | | 0.50 |\n| nt | other |\n"
        );
        assert_eq!(read("svg").matches("<use").count(), 2 + 3 * 2);
    }
}
