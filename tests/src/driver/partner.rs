//! Generates the missing stage for a case that has only a vertex or only a fragment stage, so that
//! it can be drawn.
//!
//! It finds the varyings by scanning the text, so it handles only plain declarations, not blocks or
//! structs.

use std::fmt::Write;

use shaderopt_core::{Options, Stage};

use crate::case::sources;
use crate::program::{Program, version};

/// A varying's declaration, split around its storage qualifier.
pub(super) struct Varying {
    qualifiers: String,
    precision: String,
    ty: String,
    pub name: String,
    length: Option<usize>,
}

/// The plain varyings of a vertex or fragment stage.
pub(super) fn varyings(stage: Stage, text: &str) -> Vec<Varying> {
    let storage = if stage == Stage::Vertex { "out" } else { "in" };
    let mut found: Vec<Varying> = Vec::new();
    for statement in global_statements(text) {
        let words: Vec<&str> = statement.split_whitespace().collect();
        let Some(at) = words
            .iter()
            .position(|&word| word == storage || word == "varying")
        else {
            continue;
        };
        let qualifiers = words[..at].join(" ");
        let (precision, rest) = match &words[at + 1..] {
            [precision @ ("lowp" | "mediump" | "highp"), rest @ ..] => (*precision, rest),
            rest => ("", rest),
        };
        let [ty, declarators @ ..] = rest else {
            continue;
        };
        if statement.trim_end().ends_with(')') {
            continue;
        }
        for declarator in declarators.concat().split(',') {
            let (name, length) = declarator.split_once('[').unwrap_or((declarator, ""));
            if name.is_empty()
                || name.starts_with("gl_")
                || found.iter().any(|other| other.name == name)
            {
                continue;
            }
            found.push(Varying {
                qualifiers: qualifiers.clone(),
                precision: precision.to_owned(),
                ty: (*ty).to_owned(),
                name: name.to_owned(),
                length: length.trim_end_matches(']').parse().ok(),
            });
        }
    }
    found
}

/// The text before each `;` outside braces, without directives and line comments.
fn global_statements(text: &str) -> Vec<String> {
    let (mut statements, mut current, mut depth) = (Vec::new(), String::new(), 0);
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
    {
        for c in line.split("//").next().unwrap_or("").chars().chain([' ']) {
            match c {
                '{' => depth += 1,
                '}' => {
                    depth -= 1;
                    current.clear();
                }
                ';' if depth == 0 => statements.push(std::mem::take(&mut current)),
                _ => current.push(c),
            }
        }
    }
    statements
}

fn header(text: &str) -> (String, bool) {
    let version = version(text).unwrap_or("110");
    let is_old = ["100", "110", "120"].contains(&version);
    (format!("#version {version}\n"), is_old)
}

/// A vertex stage that gives each input of `fragment` its own values.
pub(super) fn vertex_for(fragment: &str) -> String {
    let (mut text, is_old) = header(fragment);
    let (input, output) = if is_old {
        ("attribute", "varying")
    } else {
        ("in", "out")
    };
    for line in fragment
        .lines()
        .filter(|line| line.starts_with("#extension GL_ARB_"))
    {
        writeln!(text, "{}", line.replace("require", "enable")).unwrap();
    }
    writeln!(text, "{input} vec4 partner_position, partner_data;").unwrap();
    let (mut body, mut count) = (String::new(), 0);
    for varying in varyings(Stage::Fragment, fragment) {
        let Varying {
            qualifiers,
            precision,
            ty,
            name,
            length,
        } = varying;
        let suffix = length.map_or(String::new(), |length| format!("[{length}]"));
        writeln!(
            text,
            "{qualifiers} {output} {precision} {ty} {name}{suffix};"
        )
        .unwrap();
        for element in 0..length.unwrap_or(1) {
            count += 1;
            let index = length.map_or(String::new(), |_| format!("[{element}]"));
            writeln!(body, "{name}{index} = {};", made_up(&ty, count)).unwrap();
        }
    }
    if fragment.contains("gl_Color") {
        body += "gl_FrontColor = gl_BackColor = fract(partner_data);\n";
    }
    format!("{text}void main() {{\n{body}gl_Position = partner_position;\n}}\n")
}

fn made_up(ty: &str, number: usize) -> String {
    let wave = format!("sin(partner_data * {number}.0 + {number}.0)");
    if ty.contains("mat") {
        format!("{ty}({wave}.x) + {wave}.y")
    } else if ty.starts_with(['i', 'u']) {
        format!("{ty}(2.0 + 1.9 * {wave})")
    } else {
        format!("{ty}({wave})")
    }
}

/// A fragment stage that reads nothing.
pub(super) fn fragment_for(vertex: &str) -> String {
    header(vertex).0 + "void main() {}\n"
}

/// Translates a generated stage to the version of `output`.
pub(super) fn translated(
    partner: &(Stage, String),
    output: &Program,
) -> Result<(Stage, String), String> {
    let target = version(&output.stages[0].1);
    if target.is_none() || target == version(&partner.1) {
        return Ok(partner.clone());
    }
    let mut options = Options::default();
    options.target = target.map(str::to_owned);
    let result = shaderopt_core::optimize(&sources(&Program::new([partner.clone()])), &options);
    let shader = result.map_err(|error| error.to_string())?.shaders.remove(0);
    Ok((shader.stage, shader.text))
}
