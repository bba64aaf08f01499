//! Gives the macro a folder for its cache, and empties it whenever the compiler may have changed:
//! Cargo runs this again after a change to this crate or to its build dependency.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let cache = Path::new(&out_dir).join("cache");
    if cache.exists() {
        fs::remove_dir_all(cache)?;
    }
    Ok(())
}
