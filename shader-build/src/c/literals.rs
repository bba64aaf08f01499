//! Values as C writes them.

use shaderopt_core::ConstantValue;
use shaderopt_embed::scalars;

/// MSVC takes no longer piece of a string literal than about 16,000 bytes.
const PIECE: usize = 2000;

/// Nor does it take a longer literal than this, with its zero, however it is pieced together.
const LONGEST_LITERAL: usize = 65_535;

/// The type of the innermost elements, the array sizes and the initializer.
pub fn typed_value(value: &ConstantValue) -> (&'static str, String, String) {
    let (ty, no_sizes) = (scalars::names(scalars::type_of(value)).1, String::new());
    match value {
        ConstantValue::Bool(value) => (ty, no_sizes, value.to_string()),
        ConstantValue::Int(value) => (ty, no_sizes, value.to_string()),
        ConstantValue::Uint(value) => (ty, no_sizes, format!("{value}u")),
        ConstantValue::Float(value) => (ty, no_sizes, float(f64::from(*value))),
        ConstantValue::Double(value) => (ty, no_sizes, float(*value)),
        ConstantValue::List(elements) => {
            let (_, inner, _) = typed_value(&elements[0]);
            let values: Vec<String> = elements.iter().map(|one| typed_value(one).2).collect();
            (ty, format!("[{}]{inner}", values.len()), list(&values))
        }
        _ => unreachable!("the compiler, which has our version, makes no other constants"),
    }
}

fn float(value: f64) -> String {
    let text = format!("{value:?}");
    text.replace("inf", "INFINITY").replace("NaN", "NAN")
}

pub fn optional(value: Option<u32>) -> String {
    value.map_or(-1, i64::from).to_string()
}

pub fn list(values: &[String]) -> String {
    format!("{{{}}}", values.join(", "))
}

/// What initializes an array of `char` with `text` and a zero.
pub fn characters(text: &str) -> String {
    if text.len() < LONGEST_LITERAL {
        return string(text);
    }
    let mut lines = String::new();
    for line in text.as_bytes().chunks(16) {
        lines.extend(line.iter().map(|byte| format!("'\\{byte:o}',")));
        lines.push_str("\n    ");
    }
    format!("{{{lines}0}}")
}

/// A string literal, in one piece for each line. `?` could start a trigraph.
pub fn string(text: &str) -> String {
    let lines = text.as_bytes().split_inclusive(|&byte| byte == b'\n');
    let mut pieces = Vec::new();
    for bytes in lines.flat_map(|line| line.chunks(PIECE)) {
        let mut piece = String::new();
        for &byte in bytes {
            match byte {
                b'\n' => piece.push_str("\\n"),
                b'"' | b'\\' | b'?' => piece.extend(['\\', char::from(byte)]),
                b' '..=b'~' => piece.push(char::from(byte)),
                _ => piece.push_str(&format!("\\{byte:03o}")),
            }
        }
        pieces.push(piece);
    }
    format!("\"{}\"", pieces.join("\"\n    \""))
}
