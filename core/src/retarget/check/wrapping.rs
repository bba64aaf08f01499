//! Refuses integer arithmetic that relies on wrapping around, for a target whose integers need not
//! wrap. In ES 1.00 and before GLSL 1.30, a GPU may keep integers in floats (section 4.1.3).
//!
//! Any product of unknown values can overflow, so we cannot refuse all that might. We look for what
//! hashes and random number generators do on purpose, which is to multiply by large constants:
//!
//! ```text
//! n * 1103515245 + 12345       the constant has more bits than a float
//! n * (n * n * 15731)          the product overflows for any ordinary n
//! seed = seed * 16807          in a loop, the second product overflows for any ordinary seed
//! ```

use super::{Refusals, refusal};
use crate::arena::Table;
use crate::ir::visit::each_stmt;
use crate::ir::{Module, Op, Ranges, Stmt, Value, VariableId};
use crate::language::{Fact, Math, Scalar};

/// Up to here, a float holds every integer.
const LARGEST_EXACT: f64 = (1 << 24) as f64;
/// The magnitude from which a 32-bit integer has wrapped around.
const WRAPPED: f64 = (1u64 << 31) as f64;
/// The magnitude that we assume for an integer of which nothing is known.
const ORDINARY: f64 = 128.0;
/// The smallest constant factor that suggests a hash.
const LARGE_FACTOR: f64 = 4096.0;

pub fn check(module: &Module, refusals: &mut Refusals) {
    let origin = module.origin.as_ref().map(|origin| origin.version);
    let did_wrap = origin.is_some_and(|version| version.has(Fact::Integers32));
    if !did_wrap || module.target.version.has(Fact::Integers32) {
        return;
    }
    let mut estimate = Estimate {
        module,
        ranges: &module.ranges(),
        values: Table::default(),
        variables: Table::default(),
        has_large_factor: false,
        culprit: None,
    };
    // The second pass sees what the first has carried around a loop or through a variable.
    for function in module.reachable_functions().repeat(2) {
        each_stmt(&module[function].body, &mut |stmt| match *stmt {
            Stmt::Inst(value) => estimate.visit(value),
            _ => {
                let params: Vec<Value> = module.params_of(stmt).collect();
                params
                    .into_iter()
                    .rev()
                    .for_each(|param| estimate.visit(param));
            }
        });
    }
    if let Some(value) = estimate.culprit {
        let problem = refusal(
            module,
            module[value].span,
            "integer arithmetic that wraps around",
        )
        .note("a GPU may keep the integers of that version in floats, which round instead")
        .help("use a hash that computes with floats, such as `fract(sin(x) * 43758.5)`");
        refusals.push(problem);
    }
}

/// Estimates how large each integer gets for ordinary inputs.
struct Estimate<'a> {
    module: &'a Module,
    ranges: &'a Ranges,
    values: Table<Value, f64>,
    variables: Table<VariableId, f64>,
    /// Whether the stage multiplies by a large constant. Only then do products of unknown values
    /// count, as in a hash and not in `n * n * n`.
    has_large_factor: bool,
    /// The first operation that wraps.
    culprit: Option<Value>,
}

impl Estimate<'_> {
    fn visit(&mut self, value: Value) {
        let module = self.module;
        let (op, operands) = (module.op(value), module.operands(value));
        if let (Op::Store(_), &[place, stored]) = (op, operands) {
            let known = &mut self.variables[module.root(place)];
            *known = known.max(self.values[stored]);
        }
        if module.ty(value).scalar() != Some(Scalar::Int) {
            return;
        }
        let is_constant = |&operand: &Value| module.constant(operand).is_some();
        let largest = |values: &[Value]| {
            let magnitudes = values.iter().map(|&source| self.values[source]);
            magnitudes.fold(0.0, f64::max)
        };
        let mut has_long_constant = false;
        let grown = match op {
            Op::Math(Math::Add | Math::Sub | Math::Mul) if operands.iter().any(is_constant) => {
                let at = usize::from(is_constant(&operands[1]));
                let (constant, other) = (self.bound(operands[at]), operands[1 - at]);
                let other = self.values[other].max(self.assumed(other));
                let product = if op == Op::Math(Math::Mul) {
                    constant * other
                } else {
                    other
                };
                has_long_constant = constant > LARGEST_EXACT;
                self.has_large_factor |= op == Op::Math(Math::Mul) && constant >= LARGE_FACTOR;
                product
            }
            Op::Math(Math::Mul) if self.has_large_factor => {
                let size =
                    |&factor: &Value| self.values[factor].max(self.assumed(factor).min(ORDINARY));
                operands.iter().map(size).product()
            }
            Op::Math(Math::Add | Math::Sub | Math::Mul | Math::Neg) => largest(operands),
            Op::Swizzle(_) | Op::Construct | Op::Select => largest(operands),
            Op::Load => self.variables[module.root(operands[0])],
            _ => largest(self.ranges.sources(module, value)),
        };
        let overflows = has_long_constant || op == Op::Math(Math::Mul) && grown > WRAPPED;
        if overflows && !self.ranges.of(module, value).certain().has_bound() {
            self.culprit.get_or_insert(value);
        }
        self.values[value] = grown;
    }

    /// The largest magnitude that the range analysis allows.
    fn bound(&self, value: Value) -> f64 {
        let range = self.ranges.of(self.module, value);
        range.high.max(-range.low)
    }

    fn assumed(&self, value: Value) -> f64 {
        Some(self.bound(value))
            .filter(|bound| bound.is_finite())
            .unwrap_or(ORDINARY)
    }
}
