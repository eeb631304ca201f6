//! A pipe that several cursors read, each at its own pace.

use parking_lot::Mutex;
use std::fs::File;
use std::io::{self, Read};
use std::io::{Seek, SeekFrom, Write};
use std::sync::Arc;

pub struct Pipe(Arc<Mutex<Shared>>);

struct Shared {
    reader: Box<dyn Read + Send>,
    bytes_read: u64,
    taps: usize,
    /// A nameless, private copy of what was read. One tap needs none.
    copy: Option<File>,
}

/// One reader's place in a pipe.
pub struct Tap {
    shared: Arc<Mutex<Shared>>,
    offset: u64,
}

impl Pipe {
    pub fn new(reader: impl Read + Send + 'static) -> Self {
        let shared = Shared { reader: Box::new(reader), bytes_read: 0, taps: 0, copy: None };
        Self(Arc::new(shared.into()))
    }

    /// The second tap must be made before the first reads.
    pub fn tap(&self) -> io::Result<Tap> {
        let mut shared = self.0.lock();
        shared.taps += 1;
        if shared.taps > 1 && shared.copy.is_none() {
            if shared.bytes_read > 0 {
                return Err(io::Error::other("it is a pipe, and has been read already"));
            }
            shared.copy = Some(tempfile::tempfile()?);
        }
        Ok(Tap { shared: self.0.clone(), offset: 0 })
    }
}

impl Read for Tap {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let shared = &mut *self.shared.lock();
        let count = match &mut shared.copy {
            Some(copy) if self.offset < shared.bytes_read => {
                copy.seek(SeekFrom::Start(self.offset))?;
                copy.read(buffer)?
            }
            copy => {
                let count = shared.reader.read(buffer)?;
                if let Some(copy) = copy {
                    copy.seek(SeekFrom::Start(self.offset))?;
                    copy.write_all(&buffer[..count])?;
                }
                shared.bytes_read += count as u64;
                count
            }
        };
        self.offset += count as u64;
        Ok(count)
    }
}
