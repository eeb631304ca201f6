//! A copy with a file for each first five digits, which its lines lack.

use super::line::{self, Digest};
use super::{Answer, Kind, look_up_all};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub const NAMING_DIGITS: usize = 5;
const FILES: usize = 1 << (4 * NAMING_DIGITS);
/// A real one has under a tenth of a mebibyte.
const LARGEST: u64 = 16 << 20;

fn files(folder: &Path) -> io::Result<impl Iterator<Item = PathBuf>> {
    let is_range = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
        stem.len() == NAMING_DIGITS
            && stem.iter().all(u8::is_ascii_hexdigit)
            && path.extension().is_none_or(|ending| ending == "txt")
    };
    Ok(folder.read_dir()?.flatten().map(|entry| entry.path()).filter(is_range))
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::with_capacity(1 << 17);
    match File::open(path)?.take(LARGEST).read_to_end(&mut text)? as u64 {
        LARGEST => {
            Err(io::Error::other(format!("{} is too large for a part of it", path.display())))
        }
        _ => Ok(text),
    }
}

pub fn kind(folder: &Path) -> io::Result<Kind> {
    files(folder)?
        .take(100)
        .find_map(|path| line::kind(&read(&path).ok()?, NAMING_DIGITS))
        .ok_or_else(line::is_no_copy)
}

pub fn look_up(folder: &Path, kind: Kind, wanted: &[Digest]) -> io::Result<Answer> {
    let [opened, lines, empty, bad_lines] = [const { AtomicU64::new(0) }; 4];
    // A file is read whole, so its order does not matter.
    let look_up = |digest: &Digest| {
        let digits = hex::encode_upper(&digest.0[..kind.digits() / 2]);
        let (name, rest) = digits.split_at(NAMING_DIGITS);
        let paths = [format!("{name}.txt"), format!("{name}.txt").to_lowercase(), name.into()]
            .map(|name| folder.join(name));
        let Some(path) = paths.iter().find(|path| path.is_file()) else { return Ok(None) };
        let (text, mut found, mut counts) = (read(path)?, None, [0, 0]);
        for line in line::lines(&text) {
            let is_sound =
                line.get(rest.len()).map_or(line.len() == rest.len(), |&byte| byte == b':');
            counts[usize::from(is_sound)] += 1;
            if is_sound && line[..rest.len()].eq_ignore_ascii_case(rest.as_bytes()) {
                found = line::count(line, rest.len()).or(Some(1)).filter(|&count| count > 0);
            }
        }
        for (sum, own) in [
            (&opened, 1),
            (&lines, counts[1]),
            (&empty, (counts[1] == 0).into()),
            (&bad_lines, counts[0]),
        ] {
            sum.fetch_add(own, Relaxed);
        }
        Ok(found)
    };
    let (found, files) =
        (look_up_all(wanted, || Ok(look_up))?, files(folder)?.count().min(FILES) as f64);
    let [lines, empty] =
        [lines, empty].map(|sum| sum.into_inner() as f64 / opened.load(Relaxed).max(1) as f64);
    let lacking = 1.0 - files * (1.0 - empty) / FILES as f64;
    Ok(Answer {
        found,
        entries: (files * lines) as u64,
        lacking,
        is_unsorted: false,
        bad_lines: bad_lines.into_inner(),
    })
}
