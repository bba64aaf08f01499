//! Gives the macro a folder for its cache, and empties the cache whenever the compiler may have
//! changed. That works because Cargo runs this script again after any change to this crate or to
//! its build dependency, which includes the compiler.

use std::path::Path;
use std::time::SystemTime;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out_dir = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let out_dir = Path::new(&out_dir);
    let cache = out_dir.join("cache");
    if cache.exists() {
        fs::remove_dir_all(cache)?;
    }
    // The path of `OUT_DIR` is compiled into the macro, so the macro must be rebuilt if the target
    // folder is moved or copied. To make Cargo do that, we have it watch a file in `OUT_DIR`. The
    // file never changes, but after a move the recorded path no longer matches.
    let anchor = out_dir.join("anchor");
    fs::File::create(&anchor)?.set_modified(SystemTime::UNIX_EPOCH)?;
    println!("cargo::rerun-if-changed={}", anchor.display());
    println!("cargo::rerun-if-changed=src");
    Ok(())
}
