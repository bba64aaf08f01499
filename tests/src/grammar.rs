//! glsl-lang as a second grammar. Every other check reads our output with our own parser, and so
//! would miss a mistake that the parser shares with the printer.

use std::collections::BTreeSet;
use std::ops::Range;

use glsl_lang::ast::{self, ExprData, NodeSpan};
use glsl_lang::lexer::{IdentifierContext, TypeTablePolicy};
use glsl_lang::parse::{Parsable, ParseContext};
use glsl_lang::visitor::{Host as _, Visit, Visitor};
use shaderopt_core::Options;
use shaderopt_core::testing::{Outline, outline};

use crate::configurations::Configuration;
use crate::program::{Program, version};

/// glsl-lang's names for operators, where ours differ.
const OPERATORS: [(&str, &str); 9] = [
    ("Mult", "Mul"),
    ("Mod", "Rem"),
    ("LShift", "Shl"),
    ("RShift", "Shr"),
    ("NonEqual", "NotEqual"),
    ("Lt", "Less"),
    ("Gt", "Greater"),
    ("Lte", "LessEqual"),
    ("Gte", "GreaterEqual"),
];

/// A kind of syntax node, and the range of the code that it covers.
type Part = (String, Range<usize>);

/// Checks that both parsers read `output` in the same way, in every configuration that does not
/// reach an `#error`.
pub fn check(output: &Program, options: &Options) -> Result<(), String> {
    // A source without `#version` need be valid in only one of GLSL 1.10 and ES 1.00.
    let has_version = (output.stages.iter()).any(|(_, text)| version(text).is_some());
    let is_guessed = !has_version && options.version.is_empty();
    let mut compared = BTreeSet::new();
    for configuration in Configuration::all(output, options) {
        for (stage, text) in &configuration.prepare(output).stages {
            // Places can be compared only in text without macros, and this is the one that we print.
            let text = &text.replace("#define highp mediump", "");
            let ours = match outline(*stage, text) {
                Err(_) if is_guessed => None,
                result => result?,
            };
            if let Some(ours) = ours {
                compare(&ours).map_err(|fault| format!("{fault}\n{text}"))?;
                compared.insert(stage.extension());
            }
        }
    }
    if compared.len() < output.stages.len() {
        return Err("a stage can be parsed in no configuration".to_owned());
    }
    Ok(())
}

/// Checks that glsl-lang finds the same nodes in the code, at the same places.
pub fn compare(ours: &Outline) -> Result<(), String> {
    let types = ours.parts.iter().filter(|(label, _)| label == "type");
    let types = types.map(|(_, at)| ours.code[at.clone()].to_owned());
    let context = ParseContext::new_with_policy(SubroutineTypes(types.collect()));
    let mut code = with_plain_qualifiers(ours);
    let parts = with_plain_exponents(&mut code, &ours.parts);
    let unit = ast::TranslationUnit::parse_with_context(&code, &context);
    let (unit, _) = unit.map_err(|error| format!("glsl-lang refuses it: {error}"))?;
    let mut theirs = Parts::default();
    unit.visit(&mut theirs);
    let keyed = |(label, at): &Part| (at.start, at.end, label.clone());
    let mine: BTreeSet<_> = parts.iter().map(keyed).collect();
    let theirs: BTreeSet<_> = theirs.0.iter().map(keyed).collect();
    let Some(part @ (start, end, label)) = mine.symmetric_difference(&theirs).next() else {
        return Ok(());
    };
    let finder = if mine.contains(part) {
        "shaderopt"
    } else {
        "glsl-lang"
    };
    let code = &ours.code[*start..*end];
    Err(format!("only {finder} reads `{code}` as {label}"))
}

/// Replaces each number that has a signed exponent with a 1, because glsl-lang reads the `+` of
/// `1e-9+x` as part of the number.
fn with_plain_exponents(code: &mut String, parts: &[Part]) -> Vec<Part> {
    let mut parts = parts.to_vec();
    for (label, at) in &mut parts {
        let has_exponent = label.starts_with("Float ") && code[at.clone()].contains('e');
        if has_exponent && code[at.end..].starts_with(['+', '-']) {
            code.replace_range(at.clone(), &format!("{:0<1$}", "1.", at.len()));
            *label = format!("Float {}", 1f32.to_bits());
        }
    }
    parts
}

/// Replaces each qualifier that glsl-lang does not know, or accepts only in first place, with
/// another of the same length.
fn with_plain_qualifiers(ours: &Outline) -> String {
    let mut code = ours.code.clone();
    for (_, at) in ours.parts.iter().filter(|(label, _)| label == "qualifier") {
        let word = &ours.code[at.clone()];
        if word == "precise" {
            code.replace_range(at.clone(), "uniform");
        } else if word == "invariant" || word.starts_with("__pixel_local") {
            let item = "x".repeat(word.len() - "layout()".len());
            code.replace_range(at.clone(), &format!("layout({item})"));
        }
    }
    code
}

/// glsl-lang must be told which prototypes declare a subroutine type. This tells it every name that
/// is used as a type.
#[derive(Debug)]
struct SubroutineTypes(BTreeSet<String>);

impl TypeTablePolicy for SubroutineTypes {
    fn promote_to_type_name(&self, prototype: &ast::Identifier, _: IdentifierContext) -> bool {
        self.0.contains(prototype.as_str())
    }
}

#[derive(Default)]
struct Parts(Vec<(String, Range<usize>)>);

impl Parts {
    fn add(&mut self, label: &str, span: Option<NodeSpan>) -> Visit {
        let range = span.expect("a parsed node has a span").range();
        self.0.push((label.to_owned(), range.into()));
        Visit::Children
    }
}

impl Visitor for Parts {
    fn visit_declaration(&mut self, declaration: &ast::Declaration) -> Visit {
        match &declaration.content {
            ast::DeclarationData::Block(block) => self.add("block", block.name.span),
            ast::DeclarationData::Invariant(name) => self.add("requalified", name.span),
            _ => Visit::Children,
        }
    }

    fn visit_function_prototype(&mut self, function: &ast::FunctionPrototype) -> Visit {
        self.add("function", function.name.span)
    }

    fn visit_single_declaration(&mut self, first: &ast::SingleDeclaration) -> Visit {
        match &first.name {
            Some(name) => self.add("variable", name.span),
            None => Visit::Children,
        }
    }

    fn visit_arrayed_identifier(&mut self, name: &ast::ArrayedIdentifier) -> Visit {
        self.add("variable", name.ident.span)
    }

    fn visit_type_qualifier_spec(&mut self, qualifier: &ast::TypeQualifierSpec) -> Visit {
        self.add("qualifier", qualifier.span)
    }

    /// Our tree has only names in `subroutine(...)`.
    fn visit_storage_qualifier(&mut self, _: &ast::StorageQualifier) -> Visit {
        Visit::Parent
    }

    fn visit_type_specifier(&mut self, ty: &ast::TypeSpecifier) -> Visit {
        self.add("type", ty.span)
    }

    fn visit_statement(&mut self, statement: &ast::Statement) -> Visit {
        self.add("statement", statement.span)
    }

    fn visit_for_init_statement(&mut self, statement: &ast::ForInitStatement) -> Visit {
        self.add("statement", statement.span)
    }

    /// In our tree, the name of a called function is not an operand, but the array in `a.length()`
    /// is.
    fn visit_fun_identifier(&mut self, callee: &ast::FunIdentifier) -> Visit {
        if let ast::FunIdentifierData::Expr(callee) = &callee.content
            && let ExprData::Dot(array, _) = &callee.content
        {
            array.visit(self);
        }
        Visit::Parent
    }

    fn visit_expr(&mut self, expr: &ast::Expr) -> Visit {
        self.add(&label(&expr.content), expr.span)
    }
}

fn label(expr: &ExprData) -> String {
    use ast::{AssignmentOpData as Assign, UnaryOpData as Unary};
    match expr {
        ExprData::Variable(_) => "name".into(),
        ExprData::IntConst(value) => format!("Int {}", *value as u32),
        ExprData::UIntConst(value) => format!("Uint {value}"),
        ExprData::BoolConst(value) => format!("Bool {}", u8::from(*value)),
        ExprData::FloatConst(value) => format!("Float {}", value.to_bits()),
        ExprData::DoubleConst(value) => format!("Double {}", value.to_bits()),
        ExprData::Unary(op, _) => match &op.content {
            Unary::Inc => "Prefix Add".into(),
            Unary::Dec => "Prefix Sub".into(),
            Unary::Add => "Plus".into(),
            other => operator(other),
        },
        ExprData::Binary(op, ..) => operator(&op.content),
        ExprData::Assignment(_, op, _) => match &op.content {
            Assign::Equal => "=".into(),
            bitwise @ (Assign::And | Assign::Or | Assign::Xor) => format!("Bit{bitwise:?}="),
            other => operator(other) + "=",
        },
        ExprData::Ternary(..) => "?:".into(),
        ExprData::Bracket(..) => "[]".into(),
        ExprData::FunCall(..) => "call".into(),
        ExprData::Dot(..) => ".".into(),
        ExprData::PostInc(_) => "Postfix Add".into(),
        ExprData::PostDec(_) => "Postfix Sub".into(),
        ExprData::Comma(..) => "Comma".into(),
    }
}

fn operator(op: &dyn std::fmt::Debug) -> String {
    let name = format!("{op:?}");
    let renamed = OPERATORS.iter().find(|(theirs, _)| *theirs == name);
    renamed.map_or(name, |(_, ours)| (*ours).to_owned())
}
