//! The line of hashcat and John the Ripper, for a folder that has at most a compressor and a filter.

use super::header::{Check, Coder, Feed, Folder};
use super::lock;
use super::unpack::{Method, Processor};
use crate::Hash;
use crate::files::common::data::Data;
use crate::files::common::{Fault, Line};

const COMPRESSORS: [(u8, Method); 5] = [
    (1, Method::Lzma),
    (2, Method::Lzma2),
    (3, Method::Ppmd),
    (6, Method::Bzip2),
    (7, Method::Deflate),
];
const FILTERS: [(u8, Method); 8] = [
    (1, Method::Jumps(Processor::X86)),
    (3, Method::Jumps(Processor::PowerPc)),
    (4, Method::Jumps(Processor::Itanium)),
    (5, Method::Jumps(Processor::Arm)),
    (6, Method::Jumps(Processor::Thumb)),
    (7, Method::Jumps(Processor::Sparc)),
    (9, Method::Delta),
    (8, Method::Delta),
];
/// The kind of a line that has only the last blocks.
const CUT: u8 = 128;
/// The most that a filter needs after a file's end, in a solid folder.
const LOOKAHEAD: u64 = 16;

pub fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '$');
    let (kind, cost): (u8, u8) = (line.number()?, line.number()?);
    let (salt, iv, crc) = (line.sized()?, line.sized()?, line.number()?);
    let (_length, size, data): (u64, u64, _) = (line.number()?, line.number()?, line.hex()?);
    if kind == CUT {
        return Err(Fault::PART_OF_CONTENT);
    } else if salt.len() > 16 || iv.len() > 16 || cost > 63 {
        return Err(Fault::Damaged("salt or IV"));
    }
    let [salt_bit, iv_bit] = [&salt, &iv].map(|bytes| u8::from(!bytes.is_empty()));
    let lengths = (salt.len() as u8 - salt_bit) << 4 | (iv.len() as u8 - iv_bit);
    let properties = [&[salt_bit << 7 | iv_bit << 6 | cost, lengths], &salt[..], &iv].concat();
    let mut coders =
        vec![Coder { method: Method::Aes, properties, feeds: vec![Feed::Packed(0)], size }];
    let checked = if kind == 0 { size } else { line.number()? };
    for (number, known) in [(kind & 15, &COMPRESSORS[..]), (kind >> 4, &FILTERS)] {
        let properties = Line::bytes(line.text().unwrap_or_default())?;
        if number > 0 {
            let method =
                known.iter().find(|(own, _)| *own == number).ok_or(Fault::PART_OF_CONTENT)?.1;
            coders.push(Coder {
                method,
                properties,
                feeds: vec![Feed::Coder(coders.len() - 1)],
                size: checked,
            });
        }
    }
    let checks = vec![Check { size: checked, crc: Some(crc) }];
    let mut folders = vec![Folder { last: coders.len() - 1, coders, checks, ..Folder::default() }];
    folders[0].fault().map_or(Ok(()), Err)?;
    // A line does not say whether more files follow, whose first bytes a filter would look at.
    if kind >> 4 != 0 {
        let mut solid = folders[0].clone();
        solid.coders[1..]
            .iter_mut()
            .for_each(|coder| coder.size = checked.saturating_add(LOOKAHEAD));
        folders.push(solid);
    }
    lock::of_streams(folders, vec![data.into()], false)
}

pub fn write(folder: &Folder, streams: &[Data]) -> Option<String> {
    let next = |coder: &&Coder| match coder.feeds[..] {
        [Feed::Coder(place)] => Some(&folder.coders[place]),
        _ => None,
    };
    let chain = std::iter::successors(Some(&folder.coders[folder.last]), next);
    let mut chain = Vec::from_iter(chain.filter(|coder| coder.method != Method::Copy));
    let (aes, Check { size, crc }) =
        (chain.pop().filter(|coder| coder.method == Method::Aes)?, folder.checks[0]);
    let [(low, compressor), (high, filter)] = [&COMPRESSORS[..], &FILTERS].map(|known| {
        let number =
            chain.last().and_then(|coder| known.iter().find(|(_, method)| *method == coder.method));
        number
            .and_then(|&(number, _)| Some((number, hex::encode(&chain.pop()?.properties))))
            .unwrap_or_default()
    });
    let ((cost, salt, iv), [stream]) =
        (aes.encryption().filter(|_| chain.is_empty() && size > 0)?, streams)
    else {
        return None;
    };
    let (kind, length, data) = (high << 4 | low, stream.length(), hex::encode(stream.for_line()?));
    let start = format!(
        "$7z${kind}${cost}${}${}$16${}${}${length}",
        salt.len(),
        hex::encode(salt),
        hex::encode(iv),
        crc?
    );
    Some(match (kind, filter.is_empty()) {
        (0, _) => format!("{start}${size}${data}"),
        (_, true) => format!("{start}${}${data}${size}${compressor}", aes.size),
        (_, false) => format!("{start}${}${data}${size}${compressor}${filter}", aes.size),
    })
}
