//! Tests the macro and the build helper from crates such as a user would write.

mod app;
mod bindings;
mod checked_in;
mod helper;
mod manual;
mod renderer;
mod targets;
mod usually;
mod vulkan;
mod vulkan_bindings;
mod vulkan_extensions;
mod wgsl;
mod wrapped;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The target folder that trybuild uses too, so that the compiler is built only once.
fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild")
}

pub fn cargo(folder: &Path) -> Command {
    let target = target_folder();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target);
    cargo
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TERM_COLOR", "never");
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo.env_remove("SHADEROPT");
    cargo
}

/// Standard output and standard error of a command that must succeed.
#[track_caller]
pub fn succeed(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
    assert!(
        output.status.success(),
        "{command:?} failed:\n{stdout}{stderr}"
    );
    (stdout, stderr)
}

/// A fresh crate called `name`, with the manifest of `tests/app` and the files of `tests/FIXTURE`.
fn new_crate(name: &str, fixture: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("crate é {name}"));
    let _ = fs::remove_dir_all(&folder);
    copy(&workspace().join("tests").join(fixture), &folder);

    let root = workspace().to_str().unwrap().replace('\\', "/");
    let manifest = fs::read_to_string(workspace().join("tests/app/Cargo.toml")).unwrap();
    let manifest = manifest.replace("../..", &root);
    let manifest = manifest.replace("\"app\"", &format!("\"{name}\""));
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    folder
}

/// Copies a folder. The copies get new timestamps, so that Cargo sees them as changed.
fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            fs::write(to, fs::read(from).unwrap()).unwrap();
        }
    }
}

fn edit(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{} has no `{old}`", file.display());
    fs::write(file, text.replace(old, new)).unwrap();
}
