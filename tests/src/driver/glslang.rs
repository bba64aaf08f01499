//! Validation by Khronos's reference compiler.

use std::process::Command;
use std::sync::LazyLock;

use shaderopt_core::Stage;

use crate::program::{Program, version};

const ADVICE: &str = "the `driver` feature needs glslangValidator (on Debian: glslang-tools)";

/// glslang's default limits, with only the loops and indices that WebGL 1 allows.
static WEBGL_LIMITS: LazyLock<String> = LazyLock::new(|| {
    let defaults = Command::new("glslangValidator").arg("-c").output();
    String::from_utf8_lossy(&defaults.expect(ADVICE).stdout)
        .replace("Loops 1", "Loops 0")
        .replace("Indexing 1", "Indexing 0")
});

/// Checks one stage, as [`validate_all`] does.
pub fn validate(stage: Stage, text: &str) -> Result<(), String> {
    validate_all(&Program::new([(stage, text)]))
}

/// Checks each stage alone; ES 1.00 is held to WebGL 1's rules. The error is glslang's log.
///
/// # Panics
/// If glslang is not installed.
pub fn validate_all(program: &Program) -> Result<(), String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut command = Command::new("glslangValidator");
    command.current_dir(folder.path()).arg("-d");
    let mut add_file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).expect("a temporary file");
        command.arg(name);
    };
    for (stage, text) in &program.stages {
        add_file(&format!("shader.{}", stage.extension()), text);
    }
    if program
        .stages
        .iter()
        .any(|(_, text)| version(text) == Some("100"))
    {
        add_file("webgl.conf", &WEBGL_LIMITS);
    }
    let output = command.output().expect(ADVICE);
    if output.status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&output.stdout);
    Err(format!("glslang refuses {log}"))
}
