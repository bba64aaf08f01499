//! What the fuzz targets share.

mod mutate;

pub use mutate::mutate;

/// The text of an input, unless it could include a file: its path would be any on the machine.
pub fn text_of(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes);
    let may_include = text.replace(['\\', '\r', '\n'], "").contains("include");
    (!may_include).then(|| text.into_owned())
}
