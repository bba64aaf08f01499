//! A client of Cargo's jobserver: a pipe that holds one byte for each free core.
//!
//! Taking over an inherited handle needs `unsafe`. Linux can open the pipe again by name instead;
//! elsewhere there is no client, and `NUM_JOBS` alone is the limit.

use std::fs::File;
use std::io::{Read, Write};

#[derive(Debug)]
pub struct Jobserver {
    pipe: File,
}

/// The right to run one more thread, until it is dropped.
pub struct Token<'a> {
    pipe: &'a File,
    byte: [u8; 1],
}

impl Jobserver {
    pub fn from_cargo() -> Option<Jobserver> {
        let flags = std::env::var("CARGO_MAKEFLAGS").ok()?;
        let (_, rest) = flags.rsplit_once("--jobserver-auth=")?;
        let address = rest.split(' ').next()?;
        let path = match address.strip_prefix("fifo:") {
            Some(path) => path.to_owned(),
            None => format!("/proc/self/fd/{}", address.split_once(',')?.0),
        };
        open_pipe(&path).map(|pipe| Jobserver { pipe })
    }

    pub fn try_acquire(&self) -> Option<Token<'_>> {
        let (mut pipe, mut byte) = (&self.pipe, [0]);
        pipe.read_exact(&mut byte).ok()?;
        Some(Token { pipe, byte })
    }
}

impl Drop for Token<'_> {
    fn drop(&mut self) {
        // The pipe has room for the byte that came out of it.
        let _ = self.pipe.write_all(&self.byte);
    }
}

#[cfg(target_os = "linux")]
fn open_pipe(path: &str) -> Option<File> {
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};

    let mut options = File::options();
    options
        .read(true)
        .write(true)
        .custom_flags(libc::O_NONBLOCK);
    let is_pipe = std::fs::metadata(path).ok()?.file_type().is_fifo();
    is_pipe.then(|| options.open(path).ok())?
}

#[cfg(not(target_os = "linux"))]
fn open_pipe(_: &str) -> Option<File> {
    None
}
