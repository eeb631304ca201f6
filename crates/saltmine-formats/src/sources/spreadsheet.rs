//! Excel's workbooks. Each sheet is read as the CSV file that it would be saved as, and a line is a row.

use super::source::MOST_HELD;
use super::source::{Bid, Input, Source};
use super::{Entry, Field, Kind};
use super::{Sink, table};
use calamine::{DataType, Reader, Xlsx, XlsxError};
use std::io::{self, Cursor};

const MOST_MEBIBYTES: u64 = 256;
/// Cells further right are not read. They would cost a comma each in every row.
const MOST_COLUMNS: u32 = 1024;

pub static SOURCE: Source = Source {
    name: "a workbook",
    bid: |input| {
        Bid::Workbook.only_if(
            input.head.starts_with(b"PK\x03\x04")
                && (input.mentions("xl/")
                    && (input.is_named("xlsx")
                        || input.is_named("xlsm")
                        || input.mentions("[Content_Types].xml")
                        || input.mentions("xl/workbook.xml"))),
        )
    },
    read,
};

fn too_large() -> io::Error {
    io::Error::other(format!("it unpacks to more than {} GiB", MOST_HELD >> 30))
}

/// Unpacks each part and counts, since the sizes that an archive states may be false.
fn check_size(workbook: &[u8]) -> io::Result<()> {
    let archive = rawzip::ZipArchive::from_slice(workbook).map_err(io::Error::other)?;
    let (mut entries, allowance) =
        (archive.entries(), saltmine_core::input::Allowance::new(MOST_HELD, too_large));
    while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
        let packed = archive.get_entry(entry.wayfinder()).map_err(io::Error::other)?;
        if entry.compression_method() != rawzip::CompressionMethod::STORE {
            io::copy(
                &mut allowance.limit(flate2::bufread::DeflateDecoder::new(packed.data())),
                &mut io::sink(),
            )?;
        }
    }
    Ok(())
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let (options, shown, bytes) =
        (input.options, input.shown, input.whole(MOST_MEBIBYTES, "a workbook")?);
    check_size(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(io::Error::other)?;
    let mut is_empty = true;
    for sheet in workbook.sheet_names() {
        let mut cells = match workbook.worksheet_cells_reader(&sheet) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(io::Error::other)?,
        };
        let (mut text, mut reached, mut width) = (Vec::new(), (0, 0), 0);
        while let Some(cell) = cells.next_cell().map_err(io::Error::other)? {
            let (row, column) = cell.get_position();
            let value = cell
                .get_value()
                .as_string()
                .or_else(|| Some(cell.get_value().get_bool()?.to_string()));
            let Some(value) = value.filter(|_| (row, column) >= reached && column < MOST_COLUMNS)
            else {
                continue;
            };
            if row > reached.0 {
                // A sheet has nothing for the empty cells at the end of a row.
                text.extend(b",".repeat((width - reached.1) as usize));
                text.extend(b"\n".repeat((row - reached.0).min(1 << 20) as usize));
                reached = (row, 0);
            }
            text.extend(b",".repeat((column - reached.1) as usize));
            text.extend(
                format!("\"{}\"", value.replace('"', "\"\"").replace('\n', " ")).as_bytes(),
            );
            (reached.1, width) = (column, width.max(column));
            if text.len() as u64 > MOST_HELD {
                return Err(too_large());
            }
        }
        text.extend(b",".repeat((width - reached.1) as usize));
        let mut noted = |line: usize, entry: Entry<'_>| {
            is_empty = false;
            sink(line, entry)
        };
        table::read_if_any(&text, options, &mut noted)
            .map_err(|cause| io::Error::other(format!("sheet {sheet:?}: {cause}")))?;
    }
    if is_empty {
        let field = Field::HasNone("the file is not encrypted, and holds no accounts");
        let name = crate::archive_name(shown, &[]);
        let _ = sink(1, Entry { kind: Kind::Archive, ..Entry::new(Some(&name), field) });
    }
    Ok(())
}
