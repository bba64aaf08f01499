//! Replaces the operators and built-in functions that the target lacks by polyfills.
//!
//! ```text
//! i % 3   =>   i - i / 3 * 3
//! ```
//!
//! It is legal because each polyfill in the [`table`] gives the same results as the built-in, edge
//! cases included.

mod table;
mod template;

use std::rc::Rc;

use crate::artifacts::Artifacts;
use crate::ir::{Action, Builder, Exactness, Module, Op, Rewriter, Value};
use crate::language::{Feature, Math, Precision, Scalar, Shape, Type};
use crate::opt::{Settings, operations};
use table::{Builtin, Form, ROWS, Row};
use template::{Call, Signature, Template};

/// Tells whether the target lacks an operation, whose first operand has this shape.
type Lacks = fn(&Module, Value, Shape) -> bool;

pub fn run(module: &mut Module, artifacts: &mut Artifacts, settings: &Settings) -> bool {
    expand(module, artifacts, settings, version_lacks)
}

#[cfg(feature = "wgsl")]
pub fn run_for_wgsl(module: &mut Module, artifacts: &mut Artifacts, settings: &Settings) -> bool {
    // WGSL has none of the intrinsics that the table lists.
    let lacks = |module: &Module, value, first| !matches!(module.op(value), Op::Math(math) if !crate::language::wgsl::lacks(math, first));
    expand(module, artifacts, settings, lacks)
}

fn expand(
    module: &mut Module,
    artifacts: &mut Artifacts,
    settings: &Settings,
    lacks: Lacks,
) -> bool {
    let mut expander = Expander {
        settings,
        lacks,
        templates: Vec::new(),
        operations: 0,
    };
    let (functions, mut rewriter) = (module.reachable_functions(), Rewriter::new(module));
    expander.expand_constants(&mut rewriter);
    let mut expand = |r: &mut Rewriter, value| {
        if r.op(value) == Op::Resize && !r.target.accepts(Feature::MatrixFromMatrix) {
            let (ty, columns) = (r.ty(value), r.columns(value));
            return Action::Replace(r.construct(ty, &columns));
        }
        let Some(row) = row_for(r, value, lacks) else {
            return Action::Keep;
        };
        let result = expander.expand(r, value, row);
        let name = match r.op(value) {
            Op::Intrinsic(intrinsic) => intrinsic.name(),
            Op::Math(math) => math.spelling(),
            _ => unreachable!("only these have rows"),
        };
        artifacts.note_polyfill(
            &format!("`{name}`"),
            std::mem::take(&mut expander.operations),
        );
        result.map_or(Action::Remove, Action::Replace)
    };
    rewriter.run(&mut expand, &functions)
}

/// The polyfill for an operation that the target lacks, if the target has what that polyfill needs.
fn row_for(b: &Module, value: Value, lacks: Lacks) -> Option<&'static Row> {
    let builtin = match b.op(value) {
        Op::Math(math) => Builtin::Computes(math),
        Op::Intrinsic(intrinsic) => Builtin::Calls(intrinsic.kind),
        _ => return None,
    };
    let first = b.ty(*b.operands(value).first()?).shape()?;
    if !lacks(b, value, first) {
        return None;
    }
    let matrix = b.ty(value).shape().filter(|shape| shape.columns > 1);
    let shape = matrix.unwrap_or(first);
    let is_oblong = shape.columns > 1 && shape.columns != shape.rows;
    let fits = |row: &&Row| {
        row.builtin == builtin
            && row.scalar.is_none_or(|scalar| scalar == first.scalar)
            && row.columns.is_none_or(|columns| columns == shape.columns)
            && (!row.uses_bits || b.target.accepts(Feature::IntegerOperators))
    };
    ROWS.iter()
        .find(fits)
        .filter(|_| !is_oblong && !first.scalar.is_64_bit())
}

fn version_lacks(module: &Module, value: Value, first: Shape) -> bool {
    match module.op(value) {
        Op::Math(math) => {
            !module.target.has(math.availability(first.scalar)) || loses_bits(module, math)
        }
        Op::Intrinsic(intrinsic) => {
            ROWS.iter()
                .any(|row| row.builtin == Builtin::Calls(intrinsic.kind))
                && super::calls::lack(module, value).is_some()
        }
        _ => false,
    }
}

/// ES packs and unpacks bytes in `mediump`, which is too coarse for a desktop source.
fn loses_bits(module: &Module, math: Math) -> bool {
    use Math::*;
    let is_from_desktop = module.origin.as_ref().is_some_and(|it| !it.version.is_es());
    matches!(
        math,
        PackUnorm4x8 | PackSnorm4x8 | UnpackUnorm4x8 | UnpackSnorm4x8
    ) && is_from_desktop
        && module.target.version.is_es()
}

struct Expander<'a> {
    settings: &'a Settings,
    lacks: Lacks,
    templates: Vec<(&'static str, Signature, Rc<Template>)>,
    /// How many operations the current polyfill has added.
    operations: usize,
}

impl Expander<'_> {
    /// Expands the operations in constant expressions that only the driver can compute, such as
    /// `gl_MaxDrawBuffers % 2`. They stand in no block, so the rewriter does not visit them.
    fn expand_constants(&mut self, r: &mut Rewriter) {
        r.open();
        let expressions = r
            .floating_values()
            .filter(|&value| r.operand_count(value) > 0);
        for old in Vec::from_iter(expressions) {
            let operands: Vec<Value> = r.operands(old).iter().map(|&v| r.resolve(v)).collect();
            if row_for(r, old, self.lacks).is_some() || operands != r.operands(old) {
                let inst = r[old];
                let copy = r.add(inst.op, inst.ty, inst.precision, &operands);
                let new = self.insert(r, copy);
                if r.is_floating(new) {
                    r.replace(old, new);
                }
            }
        }
        r.close();
        for id in r.variables.handles() {
            r[id].initializer = r[id].initializer.map(|value| r.resolve(value));
        }
        self.operations = 0;
    }

    fn expand(&mut self, b: &mut Builder, value: Value, row: &'static Row) -> Option<Value> {
        let (ty, operands) = (b.ty(value), b.operands(value).to_vec());
        if b.ty(operands[0]).scalar() == Some(Scalar::Half) {
            return self.expand_in_floats(b, value, row);
        }
        let width = operands.iter().map(|&operand| b.width(operand)).max()?;
        if row.form == Form::Whole {
            let broadcasts = matches!(b.op(value), Op::Math(math) if math.is_componentwise());
            let whole = |&operand: &Value| match b.ty(operand) {
                ty if broadcasts && ty.is_scalar() => b.construct(ty.with_width(width), &[operand]),
                _ => operand,
            };
            let operands: Vec<Value> = operands.iter().map(whole).collect();
            return self.instantiate(b, value, row, &operands, ty);
        }
        let scalar = ty
            .scalar()
            .map_or(Type::Void, |scalar| Type::vector(scalar, 1));
        let mut results = Vec::new();
        for lane in 0..width {
            let part = |&operand: &Value| match b.width(operand) {
                1 => operand,
                _ => b.part(operand, lane.into()),
            };
            let parts: Vec<Value> = operands.iter().map(part).collect();
            results.extend(self.instantiate(b, value, row, &parts, scalar));
        }
        (ty != Type::Void).then(|| b.construct(ty, &results))
    }

    /// The polyfills are written for `float`, so a `float16_t` is converted there and back.
    fn expand_in_floats(
        &mut self,
        b: &mut Builder,
        value: Value,
        row: &'static Row,
    ) -> Option<Value> {
        let (wide, ty) = (b.duplicate(value), b.ty(value));
        for position in 0..b.operand_count(value) {
            let operand = b.convert(b.operand(value, position), Scalar::Float, Precision::None);
            b.set_operand(wide, position, operand);
        }
        if ty.is_float() {
            b[wide].ty = ty.with_scalar(Scalar::Float);
        }
        let result = self.expand(b, wide, row)?;
        Some(b.convert(result, ty.scalar()?, Precision::None))
    }

    fn instantiate(
        &mut self,
        b: &mut Builder,
        value: Value,
        row: &'static Row,
        operands: &[Value],
        result: Type,
    ) -> Option<Value> {
        let described = |&operand: &Value| (b.ty(operand), b.op(operand).is_place());
        let signature = Signature {
            operands: operands.iter().map(described).collect(),
            result,
        };
        let needs_highp = row.uses_bits && b.target.version.is_es();
        let call = Call {
            operands,
            precision: if needs_highp {
                Precision::High
            } else {
                b[value].precision
            },
            exactness: b[value].exactness.max(Exactness::Exact),
        };
        let template = self.template(row, signature);
        template.expand(b, &call, &mut |b, inner| self.insert(b, inner))
    }

    /// Inserts one instruction of a polyfill, which may itself need a polyfill.
    fn insert(&mut self, b: &mut Builder, value: Value) -> Value {
        let Some(row) = row_for(b, value, self.lacks) else {
            self.operations += operations(b, value);
            return b.insert(value);
        };
        self.expand(b, value, row).unwrap_or(value)
    }

    fn template(&mut self, row: &'static Row, signature: Signature) -> Rc<Template> {
        let mut known = self.templates.iter();
        if let Some((.., template)) =
            known.find(|(text, types, _)| *text == row.text && *types == signature)
        {
            return template.clone();
        }
        let template = Rc::new(Template::compile(row, &signature, self.settings));
        self.templates.push((row.text, signature, template.clone()));
        template
    }
}
