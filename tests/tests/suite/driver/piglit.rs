//! piglit's shader tests still pass with their shaders optimized, and those that expect a link
//! error get an error or a warning.
//!
//! `PIGLIT=all` runs every test, and any other value those whose path holds it. Without the
//! variable a fixed sample of the first kind runs, and all of the second. `PIGLIT_ROOT` names a
//! piglit that is not Debian's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use shaderopt_core::{Mode, Options, Stage};
use shaderopt_tests::case::sources;
use shaderopt_tests::program::Program;
use shaderopt_tests::random::Random;
use shaderopt_tests::{check_all, files_in};

const SAMPLE: usize = 100;
const STAGE_SECTIONS: [(&str, Stage); 6] = [
    ("vertex shader", Stage::Vertex),
    ("tessellation control shader", Stage::TessControl),
    ("tessellation evaluation shader", Stage::TessEvaluation),
    ("geometry shader", Stage::Geometry),
    ("fragment shader", Stage::Fragment),
    ("compute shader", Stage::Compute),
];
const OTHER_SECTIONS: [&str; 5] = [
    "require",
    "geometry layout",
    "test",
    "vertex data",
    "vertex shader passthrough",
];
/// Tests that we cannot run, or that ask the driver about declarations that an optimizer may drop.
const LEFT_OUT: [&str; 7] = [
    "[geometry layout]",
    "SSO ENABLED",
    "SPIRV",
    "GL_ARB_bindless_texture",
    "active uniform",
    "program_interface_query",
    "program_query",
];

/// The tests that make their programs separable. The same sources would link as ordinary programs.
const SEPARABLE: &str = "SEPARABLE PROGRAM ENABLED";
const PASSTHROUGH: &str = "in vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }";

/// A `.shader_test` file.
struct Script {
    text: String,
    sections: Vec<(String, String)>,
    version: String,
}

impl Script {
    /// `None` unless the test has one GLSL source for each of its stages.
    fn read(path: &Path) -> Option<Script> {
        let text = String::from_utf8_lossy(&fs::read(path).ok()?).into_owned();
        let mut sections: Vec<(String, String)> = Vec::new();
        for line in text.lines() {
            if let Some((title, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
                let is_known = stage_of(title).is_some() || OTHER_SECTIONS.contains(&title);
                if !is_known || sections.iter().any(|(other, _)| other == title) {
                    return None;
                }
                sections.push((title.to_owned(), String::new()));
            } else if let Some((_, body)) = sections.last_mut() {
                *body += &format!("{line}\n");
            }
        }
        let version = text.lines().find_map(required_version)?;
        let has_stage = sections.iter().any(|(title, _)| stage_of(title).is_some());
        has_stage.then_some(Script {
            text,
            sections,
            version,
        })
    }

    fn expects_link_error(&self) -> bool {
        self.text.lines().any(|line| line.starts_with("link error"))
    }

    fn is_runnable(&self) -> bool {
        !self.expects_link_error() && !LEFT_OUT.iter().any(|word| self.text.contains(word))
    }

    /// The program, including the vertex stage that piglit supplies for some tests.
    fn whole_program(&self) -> Program {
        let mut program = self.program();
        if self.text.contains("[vertex shader passthrough]") {
            let text = format!("#version {}\n{PASSTHROUGH}", self.version);
            program.stages.insert(0, (Stage::Vertex, text));
        }
        program
    }

    fn program(&self) -> Program {
        Program::new(self.sections.iter().filter_map(|(title, body)| {
            let text = if body.contains("#version") {
                body.clone()
            } else {
                format!("#version {}\n{body}", self.version)
            };
            Some((stage_of(title)?, text))
        }))
    }

    /// Runs the test with the stages of `program`. The error is piglit's log.
    fn run(&self, root: &Path, program: &Program) -> Result<(), String> {
        let mut text = String::new();
        for (title, body) in &self.sections {
            let replaced = stage_of(title).and_then(|stage| program.text(stage));
            text += &format!("[{title}]\n{}\n", replaced.unwrap_or(body));
        }
        let file = tempfile::NamedTempFile::with_suffix(".shader_test").expect("a temporary file");
        fs::write(&file, text).expect("a temporary file");
        let runner = match self.version.as_str() {
            "100" => "shader_runner_gles2",
            version if version.ends_with("es") => "shader_runner_gles3",
            _ => "shader_runner",
        };
        let output = Command::new(root.join("bin").join(runner))
            .arg(file.path())
            .args(["-auto", "-fbo", "-ignore-missing-uniforms"])
            .env("PIGLIT_PLATFORM", "surfaceless_egl")
            .output()
            .expect("piglit's shader_runner");
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if log.contains(r#""result": "pass""#) {
            Ok(())
        } else {
            Err(log)
        }
    }
}

fn stage_of(title: &str) -> Option<Stage> {
    let found = STAGE_SECTIONS.iter().find(|(known, _)| *known == title);
    found.map(|(_, stage)| *stage)
}

/// `GLSL ES >= 3.00` gives `300 es`.
fn required_version(line: &str) -> Option<String> {
    let (language, number) = line.split_once(">=")?;
    let number = format!("{:0<3}", number.trim().replace('.', ""));
    match language.trim() {
        "GLSL ES" if number != "100" => Some(number + " es"),
        "GLSL" | "GLSL ES" => Some(number),
        _ => None,
    }
}

fn root() -> PathBuf {
    let debian = || {
        let folders = fs::read_dir("/usr/lib").ok()?.flatten();
        folders
            .map(|folder| folder.path().join("piglit"))
            .find(|path| path.is_dir())
    };
    let root = env::var_os("PIGLIT_ROOT")
        .map(PathBuf::from)
        .or_else(debian);
    root.expect("the `driver` feature needs Debian's `piglit` package, or PIGLIT_ROOT")
}

/// The tests whose path contains the value of `PIGLIT`, or all of them.
fn names(root: &Path) -> Vec<String> {
    let part = env::var("PIGLIT").unwrap_or_default();
    let folders = ["tests", "generated_tests"].into_iter();
    let paths = folders.flat_map(|folder| files_in(&root.join(folder), "shader_test"));
    let names = paths.map(|path| path.strip_prefix(root).unwrap().display().to_string());
    names
        .filter(|name| part == "all" || name.contains(&part))
        .collect()
}

fn scripts(root: &Path, names: Vec<String>) -> impl Iterator<Item = (String, Script)> {
    let read = |name: String| Script::read(&root.join(&name)).map(|script| (name, script));
    names.into_iter().filter_map(read)
}

fn runnable_scripts(root: &Path) -> Vec<(String, Script)> {
    let mut names = names(root);
    let mut count = usize::MAX;
    if env::var_os("PIGLIT").is_none() {
        names.retain(|name| name.starts_with("tests/spec/glsl-"));
        names.sort_by_cached_key(|name| Random::named(0, name).bits());
        count = SAMPLE;
    }
    let runnable = scripts(root, names).filter(|(_, script)| script.is_runnable());
    runnable.take(count).collect()
}

#[test]
fn shader_tests_still_pass() {
    let root = root();
    let (mut passed, mut skipped) = (0, 0);
    check_all(runnable_scripts(&root), |script| {
        let program = script.program();
        let mut options = Options::default();
        // Otherwise piglit or the fixed function supplies a stage that the linker would miss.
        options.link =
            program.text(Stage::Vertex).is_some() && program.text(Stage::Fragment).is_some();
        let result =
            super::compile(&program, &options).and_then(|output| script.run(&root, &output));
        match result {
            Ok(()) => passed += 1,
            Err(_) if script.run(&root, &program).is_err() => skipped += 1,
            Err(fault) => return Err(fault),
        }
        Ok(())
    });
    println!("piglit: {passed} passed; the driver does not pass {skipped} more as written");
    assert!(passed > 0, "piglit passes no test on this driver");
}

#[test]
fn link_errors_are_foreseen() {
    let root = root();
    let mut names = names(&root);
    // Parsing all of piglit takes far longer than searching it.
    names.retain(|name| {
        fs::read_to_string(root.join(name)).is_ok_and(|text| text.contains("link error"))
    });
    let failing = scripts(&root, names).filter(|(_, script)| script.expects_link_error());
    let (separable, ordinary): (Vec<_>, Vec<_>) =
        failing.partition(|(_, script)| script.text.contains(SEPARABLE));
    if ordinary.is_empty() && env::var_os("PIGLIT").is_some() {
        return;
    }
    let mut options = Options::default();
    options.mode = Mode::Check;
    let (mut refused, mut warned) = (0, 0);
    check_all(ordinary, |script| {
        match shaderopt_core::optimize(&sources(&script.whole_program()), &options) {
            Ok(output) if output.warnings.is_empty() => return Err("it passes in silence".into()),
            Ok(_) => warned += 1,
            Err(_) => refused += 1,
        }
        Ok(())
    });
    let separable = separable.len();
    println!("piglit: {refused} refused, {warned} warned of; {separable} fail only if separable");
}
