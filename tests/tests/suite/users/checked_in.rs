//! Generated Rust among a library's sources.

use std::fs;

use shaderopt_build::{Build, Program};

#[test]
fn a_stale_file_fails_once_and_is_written_anew() {
    let folder = tempfile::tempdir().unwrap();
    let [shader, file] = ["a.frag", "src/shaders.rs"].map(|name| folder.path().join(name));
    let mut build = Build::new();
    build.program(Program::new("a").files([&shader]));
    for level in ["0.25", "0.75"] {
        fs::write(
            &shader,
            format!("void main() {{ gl_FragColor = vec4({level}); }}"),
        )
        .unwrap();
        let error = build.check_in(&file).unwrap_err().to_string();
        assert!(error.contains("shaders.rs` was stale"), "{error}");
        assert!(fs::read_to_string(&file).unwrap().contains(level));
        build.check_in(&file).unwrap();
    }

    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, text.replace('\n', "\r\n")).unwrap();
    build.check_in(&file).unwrap();

    fs::write(&file, "fn by_hand() {}").unwrap();
    let error = build.check_in(&file).unwrap_err().to_string();
    assert!(error.contains("would be overwritten"), "{error}");
    assert_eq!(fs::read_to_string(&file).unwrap(), "fn by_hand() {}");
}

#[test]
fn the_line_endings_of_a_shader_do_not_make_the_file_stale() {
    let folder = tempfile::tempdir().unwrap();
    let [shader, file] = ["a.frag", "shaders.rs"].map(|name| folder.path().join(name));
    let mut build = Build::new();
    build
        .runtime(true)
        .program(Program::new("a").files([&shader]));
    let text = "/*! One\ntwo */\nvoid main() {\n    gl_FragColor = vec4(1);\n}\n";
    fs::write(&shader, text).unwrap();
    build.check_in(&file).unwrap_err();
    fs::write(&shader, text.replace('\n', "\r\n")).unwrap();
    build.check_in(&file).unwrap();
}
