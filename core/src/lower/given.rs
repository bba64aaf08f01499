//! Values that the user gives in the options, written in GLSL.

use super::{Settings, lower};
use crate::conditions::ConfigurationSet;
use crate::diagnostic::Problem;
use crate::ir::{Bits, Module, Value};
use crate::language::{Scalar, Shape, Stage, Type, Version};
use crate::source::{Sources, Span};
use crate::syntax;

/// An entry of the option `uniforms`.
#[derive(Clone, Copy, Debug)]
pub struct Given<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Given<'_> {
    /// The constant for what is declared with type `ty` at `declared`.
    pub fn value(&self, module: &mut Module, ty: Type, declared: Span) -> Result<Value, Problem> {
        let Given { name, text } = self;
        let type_name = module.types.name(ty);
        let Some(shape) = ty.shape() else {
            let message =
                format!("`uniforms` cannot give `{name}` a value, as it is a `{type_name}`");
            let note = "only a scalar, a vector or a matrix can have one";
            return Err(Problem::error(message).at(declared).note(note));
        };
        // An axis without values, and a flag without one, give "0" or "1" even for a `bool`.
        let text = match (*text, ty) {
            ("0", Type::BOOL) => "false",
            ("1", Type::BOOL) => "true",
            _ => text,
        };
        let bits = evaluate(shape, text).ok_or_else(|| {
            let message = format!("`uniforms` gives `{name}` the value {text:?}");
            let message = format!("{message}, which is no constant of type `{type_name}`");
            Problem::error(message).at(declared)
        })?;
        Ok(module.add_constant(ty, &bits))
    }
}

fn evaluate(shape: Shape, text: &str) -> Option<Vec<Bits>> {
    // GLSL would wrap a negative number around.
    let is_negative = |argument: &str| argument.trim_start().starts_with('-');
    let wraps = shape.scalar == Scalar::Uint && text.split(['(', ',']).any(is_negative);
    if wraps || text.contains([';', '#']) {
        return None;
    }
    let stage = format!("const {} value = ({text}); void main() {{}}", shape.name());
    let mut sources = Sources::new();
    let files = [sources.add_text("value", &stage).ok()?];
    let input = syntax::Input::plain(Stage::Vertex, Version::GLSL_460, &files);
    let parse = syntax::parse(&mut sources, &input, &ConfigurationSet::default());
    let lowered = lower(&parse.result.ok()?, &sources, Settings::default()).ok()?;
    let &(_, value) = lowered.constants.first()?;
    Some(lowered.module.constant(value)?.to_vec())
}
