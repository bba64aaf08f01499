//! Validation by Khronos's reference compiler.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use shaderopt_core::Stage;

use crate::program::version;

const ADVICE: &str = "the `driver` feature needs glslangValidator (on Debian: glslang-tools)";

/// glslang's default limits, with only the loops and indices that WebGL 1 allows.
static WEBGL_LIMITS: LazyLock<String> = LazyLock::new(|| {
    let defaults = Command::new("glslangValidator").arg("-c").output();
    String::from_utf8_lossy(&defaults.expect(ADVICE).stdout)
        .replace("Loops 1", "Loops 0")
        .replace("Indexing 1", "Indexing 0")
});

/// Checks one stage; ES 1.00 is held to WebGL 1's rules. The error is glslang's log.
///
/// # Panics
/// If glslang is not installed.
pub fn validate(stage: Stage, text: &str) -> Result<(), String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let write = |name: &str, text: &str| -> PathBuf {
        let path = folder.path().join(name);

        std::fs::write(&path, text).expect("a temporary file");
        path
    };
    let mut command = Command::new("glslangValidator");
    command.arg("-d");
    command.arg(write(&format!("shader.{}", stage.extension()), text));
    if version(text) == Some("100") {
        command.arg(write("webgl.conf", &WEBGL_LIMITS));
    }
    let output = command.output().expect(ADVICE);
    if output.status.success() {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&output.stdout);
    Err(format!("glslang refuses the {stage} stage: {log}"))
}
