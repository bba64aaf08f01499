//! Files as editors save them give what the clean file gives.

use std::fs;

use shaderopt_core::{Error, Options, Source, Stage};

const MAIN: &str = "\
#version 330
// A comment
#include \"in clude.glsl\"
out vec4 color;
void main() {
    color = SCALE(tint);
}
";
const INCLUDED: &str = "#define SCALE(x) \\\n    (x * 2.0) /* A comment */\nuniform vec4 tint;\n";

type Save = fn(&str) -> Vec<u8>;

const WAYS: [(&str, Save); 6] = [
    ("byte order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("no last newline", |text| text.trim_end().into()),
    ("accents", |text| {
        text.replace("A comment", "Größe → 色").into()
    }),
    ("Latin-1", |text| {
        text.replace("A comment", "Größe")
            .chars()
            .map(|c| c as u8)
            .collect()
    }),
];

fn compile(main: &str, save: Save) -> Result<String, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a é.frag");
    fs::write(&path, save(main)).unwrap();
    fs::write(folder.path().join("in clude.glsl"), save(INCLUDED)).unwrap();
    let output =
        shaderopt_core::optimize(&[Source::file(Stage::Fragment, path)], &Options::default())?;
    Ok(output.shaders[0].text.clone())
}

fn clean(text: &str) -> Vec<u8> {
    text.into()
}

#[test]
fn they_give_the_same_output() {
    let expected = compile(MAIN, clean).unwrap();
    assert!(expected.contains("tint"));
    for (way, save) in WAYS {
        assert_eq!(compile(MAIN, save).unwrap(), expected, "{way}");
    }
    assert_eq!(
        compile(&MAIN.replace("    ", "\t"), clean).unwrap(),
        expected
    );
    assert_eq!(
        compile(&MAIN.replace("color", "co\\\nlor"), clean).unwrap(),
        expected
    );
}

#[test]
fn their_errors_have_the_same_position() {
    for (way, save) in WAYS {
        let error = compile(&MAIN.replace("tint", "tnit"), save).unwrap_err();
        let first = &error.diagnostics[0];
        assert_eq!((first.line, first.column), (Some(6), Some(19)), "{way}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let utf16: Save = |text| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    assert!(
        compile(MAIN, utf16)
            .unwrap_err()
            .to_string()
            .contains("UTF-16")
    );
    let pasted = MAIN.replace("color = ", "color\u{a0}= ");
    assert!(
        compile(&pasted, clean)
            .unwrap_err()
            .to_string()
            .contains("U+00A0")
    );
}

#[test]
fn two_paths_to_one_file_include_it_once() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("lib")).unwrap();
    fs::write(
        folder.path().join("once.glsl"),
        "#pragma once\nvoid main() {}",
    )
    .unwrap();
    let text = "#include \"once.glsl\"\n#include \"lib/../once.glsl\"";
    let source = Source::text(Stage::Vertex, folder.path().join("a.vert"), text);
    let output = shaderopt_core::optimize(&[source], &Options::default()).unwrap();
    assert_eq!(output.files, [folder.path().join("once.glsl")]);
}

#[test]
fn files_that_include_each_other_meet_the_limit() {
    let error = compile("#include \"a é.frag\"", clean).unwrap_err();
    assert!(error.diagnostics[0].message.contains("depth limit"));
    assert!(compile("#pragma once\n#include \"a é.frag\"\nvoid main() {}", clean).is_ok());
}
