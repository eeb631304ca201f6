//! Files of rules or masks.

use crate::limits;
use crate::{Error, Lines, decoded, in_file};
use std::fs::File;
use std::ops::ControlFlow;
use std::path::Path;

const LONGEST_LINE: usize = 4096;

/// Passes each line to `visit`, with its number. Comments and blank lines are left out.
pub fn read<E: std::error::Error>(
    path: &Path,
    mut visit: impl FnMut(usize, &[u8]) -> Result<(), E>,
) -> Result<(), Error> {
    let file = File::open(path).map_err(in_file(path))?;
    if file.metadata().map_err(in_file(path))?.len() > limits::MOST_BYTES {
        return Err(in_file(path)(limits::too_large()));
    }
    let (mut number, mut fault) = (0, None);
    let each = |line: Option<&[u8]>| {
        number += 1;
        fault = match line {
            None => Some(format!("it is longer than {LONGEST_LINE} bytes")),
            Some([] | [b'#', ..]) => None,
            Some(line) => visit(number, line).err().map(|cause| cause.to_string()),
        };
        if fault.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let text = decoded(limits::in_memory().limit(file), None);
    Lines::new(text, LONGEST_LINE).visit(each).map_err(in_file(path))?;
    fault.map_or(Ok(()), |cause| Err(in_file(path)(format!("line {number}: {cause}"))))
}
