//! Shows that the checks on generated programs can fail.
//!
//! It copies the workspace to `target/planted`, and adds every fault of `faults.txt` to the copy,
//! each switched on by an environment variable. It builds the copy once, and runs `generated` with
//! one fault on at a time.
//!
//! `planted PREFIX` plants only the faults whose names start with `PREFIX`. The copy is built with
//! the same profile as this program.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// How many programs may be needed to find a fault, without and with a driver.
const SEEDS: u64 = 3000;
const DRAWN_SEEDS: u64 = 400;
const PROFILE: &str = if cfg!(debug_assertions) {
    "debug"
} else {
    "release"
};
const SWITCH: &str = r#"
pub(crate) fn is_planted(name: &str) -> bool {
    use std::sync::LazyLock;
    static PLANTED: LazyLock<String> = LazyLock::new(|| std::env::var("PLANTED").unwrap_or_default());
    *PLANTED == name
}
"#;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// The contents of the workspace, by relative path.
type Files = BTreeMap<PathBuf, Vec<u8>>;

struct Fault {
    name: &'static str,
    /// The start of the path of its file.
    within: &'static str,
    at: &'static str,
    wrong: &'static str,
    /// The flags that `generated` needs in order to find it.
    flags: &'static str,
}

fn main() -> ExitCode {
    let all_found = run().unwrap_or_else(|error| {
        println!("planted: {error}");
        false
    });
    ExitCode::from(u8::from(!all_found))
}

fn run() -> Result<bool> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (copy, mut faults) = (root.join("target/planted"), faults()?);
    let prefix = std::env::args().nth(1).unwrap_or_default();
    faults.retain(|fault| fault.name.starts_with(&prefix));
    if faults.is_empty() {
        return Err(format!("no fault has a name that starts with `{prefix}`").into());
    }
    let mut files = workspace(&root)?;
    for fault in &faults {
        fault.plant(&mut files)?;
    }
    let lib = files.entry("core/src/lib.rs".into()).or_default();
    lib.splice(..0, "#![allow(unused_parens)]\n".bytes());
    lib.extend(SWITCH.bytes());
    build(&copy, &files)?;

    // For each set of flags, the seeds that found a fault. They must all pass when no fault is on.
    let mut needed = BTreeMap::new();
    let mut found = 0;
    for &Fault { name, flags, .. } in &faults {
        let seeds = if flags.contains("--draw") {
            DRAWN_SEEDS
        } else {
            SEEDS
        };
        let Some((seed, line)) = first_failure(&copy, name, seeds, flags)? else {
            println!("{name:20} NOT FOUND in {seeds} programs");
            continue;
        };
        println!("{name:20} {line:.96}");
        let most = needed.entry(flags).or_insert(0);
        (*most, found) = ((seed + 1).max(*most), found + 1);
    }
    for (flags, seeds) in needed {
        if let Some((_, line)) = first_failure(&copy, "", seeds, flags)? {
            return Err(format!("the control run without a fault fails: {line}").into());
        }
    }
    let count = faults.len();
    println!("planted: {found} of {count} faults found; the same seeds pass without a fault");
    Ok(found == count)
}

fn faults() -> Result<Vec<Fault>> {
    let entries = include_str!("../../faults.txt").split("\nfault ").skip(1);
    let parse = |entry: &'static str| {
        let field = |key: &str| entry.lines().find_map(|line| line.strip_prefix(key));
        Some(Fault {
            name: entry.split_once(':')?.0,
            within: field("in ")?,
            at: field("at ")?,
            wrong: field("use ")?,
            flags: field("with ").unwrap_or_default(),
        })
    };
    let complete = |entry| Ok(parse(entry).ok_or(format!("this fault is incomplete: {entry}"))?);
    entries.map(complete).collect()
}

impl Fault {
    fn plant(&self, files: &mut Files) -> Result<()> {
        let Fault {
            name,
            within,
            at,
            wrong,
            ..
        } = *self;
        let (before, rest) = at.split_once('«').unwrap_or(("", at));
        let (right, after) = rest.split_once('»').unwrap_or((rest, ""));
        let old = [before, right, after].concat();
        let new = format!(
            "{before}(if crate::is_planted({name:?}) {{ {wrong} }} else {{ {right} }}){after}"
        );
        let (start, mut count) = (format!("core/src/{within}"), 0);
        for (path, bytes) in files {
            if path.to_string_lossy().starts_with(&start) {
                let text = str::from_utf8(bytes)?;
                count += text.matches(&old).count();
                *bytes = text.replace(&old, &new).into_bytes();
            }
        }
        match count {
            1 => Ok(()),
            _ => {
                Err(format!("`{name}` no longer applies: {start} has `{old}` {count} times").into())
            }
        }
    }
}

fn workspace(root: &Path) -> Result<Files> {
    let arguments = [
        "ls-files",
        "-z",
        "--cached",
        "--others",
        "--exclude-standard",
    ];
    let listing = Command::new("git")
        .args(arguments)
        .current_dir(root)
        .output()?;
    let mut files = Files::new();
    for path in str::from_utf8(&listing.stdout)?.split('\0') {
        if root.join(path).is_file() {
            files.insert(path.into(), fs::read(root.join(path))?);
        }
    }
    Ok(files)
}

/// Writes only what has changed since the last run, so that Cargo builds no more than that.
fn build(copy: &Path, files: &Files) -> Result<()> {
    for (path, bytes) in files {
        let path = copy.join(path);
        if !fs::read(&path).is_ok_and(|old| old == *bytes) {
            fs::create_dir_all(path.parent().unwrap_or(copy))?;
            fs::write(path, bytes)?;
        }
    }
    let arguments = "build -p shaderopt-tests --features driver --bin generated";
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(arguments.split(' '))
        .args(["--target-dir", "target"])
        .args((PROFILE == "release").then_some("--release"));
    if cargo.current_dir(copy).status()?.success() {
        Ok(())
    } else {
        Err("the copy with the faults does not build".into())
    }
}

/// The lowest seed that fails with this fault, and the line of output that reports it.
fn first_failure(
    copy: &Path,
    fault: &str,
    seeds: u64,
    flags: &str,
) -> Result<Option<(u64, String)>> {
    let mut generated = Command::new(copy.join("target").join(PROFILE).join("generated"));
    generated
        .args(["0", &seeds.to_string(), "--stop", "--no-shrink"])
        .args(flags.split_whitespace());
    let output = generated.env("PLANTED", fault).current_dir(copy).output()?;
    let printed = String::from_utf8(output.stdout)?;
    if !printed.contains("generated: ") || printed.contains(": Harness: ") {
        return Err(format!(
            "the run with `{fault}` broke down, {}: {printed}",
            output.status
        )
        .into());
    }
    let failure = |line: &str| {
        let (seed, _) = line.strip_prefix("seed ")?.split_once(':')?;
        Some((seed.parse().ok()?, line.to_owned()))
    };
    Ok(printed.lines().filter_map(failure).min())
}
