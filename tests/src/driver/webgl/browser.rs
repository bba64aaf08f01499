//! Runs programs in a page of headless Chromium.

use std::fmt::Write;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use shaderopt_core::Stage;

use crate::driver::{BACKGROUND, SIZE};
use crate::program::{Program, version};

const PAGE: &str = "<!doctype html><meta charset=utf-8><pre></pre>
<script src=programs.js></script><script src=page.js></script>";
const FLAGS: [&str; 10] = [
    "--headless",
    "--dump-dom",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-watchdog",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
];

/// The channels of a program's pictures, or the log with which the browser refuses it.
pub type Answer = Result<Vec<f32>, String>;

/// One answer for each program, which has a vertex and a fragment stage.
pub fn draw(programs: &[Program]) -> Vec<Answer> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let script = script(programs);
    for (name, text) in [
        ("index.html", PAGE),
        ("page.js", include_str!("page.js")),
        ("programs.js", &script),
    ] {
        fs::write(folder.path().join(name), text).expect("a writable folder");
    }
    let report = report(folder.path());
    let answers: Option<Vec<Answer>> = report.lines().map(answer).collect();
    let answers = answers.filter(|answers| answers.len() == programs.len());
    answers.unwrap_or_else(|| panic!("the page failed: {report:.2000}"))
}

/// The programs as JavaScript. It uses Rust's string escapes, which JavaScript also accepts.
fn script(programs: &[Program]) -> String {
    let mut script = format!("const SIZE = {SIZE}, BACKGROUND = {BACKGROUND}, PROGRAMS = [\n");
    for program in programs {
        let text = |stage| program.text(stage).expect("both stages");
        let (vertex, fragment) = (text(Stage::Vertex), text(Stage::Fragment));
        let context = match version(vertex) {
            Some("300 es") => "webgl2",
            _ => "webgl",
        };
        writeln!(script, "{:?},", [context, vertex, fragment]).unwrap();
    }
    script + "];"
}

/// Opens the page in `folder`, and returns what it writes.
fn report(folder: &Path) -> String {
    let mut chromium = Command::new("chromium");
    chromium.args(FLAGS);
    chromium.arg(format!("--user-data-dir={}/profile", folder.display()));
    // Chromium cannot use its sandbox when it runs as root.
    if folder.metadata().is_ok_and(|ours| ours.uid() == 0) {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(folder.join("index.html")).output();
    let output = output.expect("`chromium` on PATH");
    let page = String::from_utf8_lossy(&output.stdout);
    let start = page.split_once("<pre>");
    match start.and_then(|(_, rest)| rest.split_once("</pre>")) {
        Some((report, _)) => report.to_owned(),
        None => panic!("no page: {}", String::from_utf8_lossy(&output.stderr)),
    }
}

fn answer(line: &str) -> Option<Answer> {
    match line.split_once(' ')? {
        ("refused", log) => Some(Err(log.to_owned())),
        ("linked", channels) => {
            let channels = channels.split(' ').map(|channel| channel.parse().ok());
            channels.collect::<Option<_>>().map(Ok)
        }
        _ => None,
    }
}
