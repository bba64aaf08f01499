//! Decodes a file into UTF-8 text without a byte order mark, whose lines end in `\n`.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::limits;

/// Why a file could not be read. It displays as the end of "cannot read `x`: ...".
#[derive(Debug)]
pub enum ReadError {
    Io(io::Error),
    Utf16,
    TooLarge,
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        ReadError::Io(error)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::Io(error) => error.fmt(f),
            ReadError::Utf16 => f.write_str("it is saved as UTF-16; save it as UTF-8"),
            ReadError::TooLarge => {
                write!(
                    f,
                    "it is over the source size limit of {} MiB",
                    limits::SOURCE_BYTES >> 20
                )
            }
        }
    }
}

pub fn read(path: &Path) -> Result<Arc<str>, ReadError> {
    read_stream(&mut std::fs::File::open(path)?)
}

/// The text of a stream, such as standard input.
pub fn read_stream(stream: &mut dyn Read) -> Result<Arc<str>, ReadError> {
    let mut bytes = Vec::new();
    let most = limits::SOURCE_BYTES as u64 + 1;
    stream.take(most).read_to_end(&mut bytes)?;
    decode(&bytes)
}

/// Invalid UTF-8 becomes U+FFFD, which the tokenizer accepts only in comments.
pub fn decode(bytes: &[u8]) -> Result<Arc<str>, ReadError> {
    check(bytes)?;
    Ok(normalized(&String::from_utf8_lossy(bytes)))
}

/// Like [`decode`], for a source that is text already.
pub fn clean(text: &str) -> Result<Arc<str>, ReadError> {
    check(text.as_bytes())?;
    Ok(normalized(text))
}

fn check(bytes: &[u8]) -> Result<(), ReadError> {
    match bytes {
        _ if bytes.len() > limits::SOURCE_BYTES => Err(ReadError::TooLarge),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..] => {
            Err(ReadError::Utf16)
        }
        _ => Ok(()),
    }
}

fn normalized(text: &str) -> Arc<str> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.as_bytes().contains(&b'\r') {
        return text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    text.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_files_become_clean_text() {
        assert_eq!(
            &*decode(b"\xEF\xBB\xBFa\r\nb\rc // \xE9").unwrap(),
            "a\nb\nc // \u{fffd}"
        );
    }

    #[test]
    fn utf16_is_named() {
        assert!(matches!(decode(b"\xFF\xFE#\0"), Err(ReadError::Utf16)));
        assert!(matches!(decode(b"#\0v\0"), Err(ReadError::Utf16)));
    }
}
