//! The way in which an editor saves a file, such as its line endings or a byte order mark, does not
//! change the result.

use std::fs;
use std::path::Path;

use shaderopt_core::{Error, Mode, Options, Source, Stage};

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
    compile_saved(&save(main), &save(INCLUDED), Mode::Optimize)
}

fn compile_saved(main: &[u8], included: &[u8], mode: Mode) -> Result<String, Error> {
    let folder = tempfile::Builder::new().prefix("my é ").tempdir().unwrap();
    let path = folder.path().join("a é.frag");
    fs::write(&path, main).unwrap();
    fs::write(folder.path().join("in clude.glsl"), included).unwrap();
    let mut options = Options::default();
    options.mode = mode;
    let output = shaderopt_core::optimize(&[Source::file(Stage::Fragment, path)], &options)?;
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
fn the_authors_text_is_clean_too() {
    let authors = |save: Save| compile_saved(&save(MAIN), &save(INCLUDED), Mode::Check).unwrap();
    for (way, save) in WAYS {
        let comment = match way {
            "accents" => "Größe → 色",
            "Latin-1" => "Gr\u{fffd}\u{fffd}e",
            _ => "A comment",
        };
        let expected = authors(clean).replace("A comment", comment);
        assert_eq!(authors(save), expected, "{way}");
    }
}

/// The file's name, the line and the column of the first error.
fn place(main: &[u8], included: &[u8]) -> String {
    let error = compile_saved(main, included, Mode::Optimize).unwrap_err();
    let first = &error.diagnostics[0];
    let name = Path::new(first.file.as_ref().unwrap()).file_name().unwrap();
    let (line, column) = (first.line.unwrap(), first.column.unwrap());
    format!("{}:{line}:{column}", name.display())
}

#[test]
fn their_errors_have_the_same_position() {
    let (main, included) = (MAIN.replace("tint", "tnit"), INCLUDED.replace("4", "5"));
    for (way, save) in WAYS {
        let in_main = place(&save(&main), &save(INCLUDED));
        assert_eq!(in_main, "a é.frag:6:19", "{way}");
        let in_included = place(&save(MAIN), &save(&included));
        assert_eq!(in_included, "in clude.glsl:3:9", "{way}");
        assert_eq!(place(&save("int a = @;"), b""), "a é.frag:1:9", "{way}");
    }
}

#[test]
fn a_column_counts_the_characters_of_its_own_line() {
    for (text, expected) in [
        (&b"\t\tint a = b;"[..], "1:11"),
        (b"in\\\nt a = \\\r\n  b;", "3:3"),
        (b"/* \xC3\xA9 */ int a = b;", "1:17"),
        (b"/* \xE9 */ int a = b;", "1:17"),
    ] {
        assert_eq!(place(text, b""), format!("a é.frag:{expected}"));
    }
}

#[test]
fn utf16_is_named() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for mark in ["\u{feff}", ""] {
            let save = |text| -> Vec<u8> {
                let text = format!("{mark}{text}");
                text.encode_utf16().flat_map(order).collect()
            };
            for (main, included) in [(save(MAIN), clean(INCLUDED)), (clean(MAIN), save(INCLUDED))] {
                let error = compile_saved(&main, &included, Mode::Optimize).unwrap_err();
                assert!(error.to_string().contains("saved as UTF-16"), "{error}");
            }
        }
    }
}

#[test]
fn an_invisible_character_is_named() {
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
