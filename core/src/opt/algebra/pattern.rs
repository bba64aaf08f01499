//! The language in which algebraic rules are written, and how a rule is matched and applied.

use super::{broadcast, math};
use crate::ir::{Module, Op, Rewriter, Value, fold};
use crate::language::{Math, Precision, Scalar, Type};
use crate::opt::cost::{math_operations, operations};

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// Matches any value of a kind. Two holes with the same number must match the same value.
    Hole(usize, Kind),
    /// A constant with this number in every component.
    Number(f64),
    Op(Math, &'static [Pattern]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Any,
    Scalar,
    Vector,
    Matrix,
    Constant,
    PositiveConstant,
    PositiveScalar,
    NegativeConstant,
    PowerOfTwo,
}

/// When a rule may be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validity {
    /// It gives the same bits.
    Exact,
    /// Exact for integers. For floats it may change rounding, the sign of zero, or a NaN.
    Inexact,
    /// Like `Inexact`, but its intermediate results differ too. At `mediump` they could overflow,
    /// so it needs full precision.
    Regroups,
    /// For integers only.
    Integer,
}

#[derive(Debug)]
pub struct Rule {
    pub validity: Validity,
    pub operands: &'static [Pattern],
    pub result: Pattern,
    /// The operations that must be among the operands for the rule to match. This is a quick first
    /// test.
    needs: Summary,
    /// How many commutative operations are inside the operands.
    inner_orders: u32,
}

/// A bit set of the operations that compute some operands, with one more bit for a constant.
#[derive(Clone, Copy, Debug)]
pub struct Summary(u128);

impl Summary {
    const CONSTANT: u128 = 1 << 127;

    pub fn of_operands(module: &Module, value: Value) -> Summary {
        let mut set = 0;
        for &operand in module.operands(value) {
            set |= match module.op(operand) {
                Op::Math(math) => 1 << math as u32,
                Op::Constant(_) => Summary::CONSTANT,
                _ => 0,
            };
        }
        Summary(set)
    }
}

const fn count_commutative(patterns: &[Pattern]) -> u32 {
    match patterns {
        [] => 0,
        [Pattern::Op(math, inner), rest @ ..] => {
            math.is_commutative() as u32 + count_commutative(inner) + count_commutative(rest)
        }
        [_, rest @ ..] => count_commutative(rest),
    }
}

const fn summarize(patterns: &[Pattern]) -> u128 {
    use Kind::{Any, Matrix, Scalar, Vector};
    match patterns {
        [] => 0,
        [Pattern::Op(math, _), rest @ ..] => 1 << *math as u32 | summarize(rest),
        [Pattern::Hole(_, Any | Scalar | Vector | Matrix), rest @ ..] => summarize(rest),
        [_, rest @ ..] => Summary::CONSTANT | summarize(rest),
    }
}

impl Rule {
    pub const fn new(validity: Validity, operands: &'static [Pattern], result: Pattern) -> Rule {
        Rule {
            validity,
            operands,
            result,
            needs: Summary(summarize(operands)),
            inner_orders: count_commutative(operands),
        }
    }

    #[inline(always)]
    pub fn has_chance(&self, operands: Summary) -> bool {
        self.needs.0 & !operands.0 == 0
    }

    /// The replacement for `root`, if the rule matches, is legal there, and does not add
    /// operations.
    pub fn apply(&self, r: &mut Rewriter, math: Math, root: Value) -> Option<Value> {
        let mut first = r.operand(root, 0);
        // For a negated comparison, legality depends on the type of what is compared: floats may be
        // NaN.
        if math == Math::Not && matches!(r.op(first), Op::Math(inner) if inner.is_comparison()) {
            first = r.operand(first, 0);
        }
        let scalar = r.ty(first).scalar()?;
        if !self.is_legal(r, root, scalar) {
            return None;
        }
        let commutative = self.inner_orders + u32::from(math.is_commutative());
        let found = (0..1 << commutative).find_map(|swaps| {
            let mut found = Match {
                root,
                scalar,
                holes: [None; 8],
                swaps,
                freed: 0,
            };
            let is_match = found.node(r, math, self.operands, root, true);
            is_match.then_some(found)
        })?;
        let estimate = found.estimate(r, &self.result)?;
        let ty = r.ty(root);
        if let Pattern::Number(number) = self.result {
            return Some(r.number(ty, number));
        }
        let fits = estimate.ty == ty || (ty.is_vector() && estimate.ty == ty.with_width(1));
        if !fits || estimate.operations > found.freed {
            return None;
        }
        let result = found.build(r, &self.result);
        Some(broadcast(r, result, ty))
    }

    fn is_legal(&self, module: &Module, root: Value, scalar: Scalar) -> bool {
        let is_reduced = module[root].precision.is_reduced();
        match self.validity {
            Validity::Exact => true,
            Validity::Integer => !scalar.is_float(),
            Validity::Inexact => !(scalar.is_float() && module[root].is_exact()),
            Validity::Regroups => scalar.is_float() && !module[root].is_exact() && !is_reduced,
        }
    }
}

/// One try at matching a rule, with one order of the operands of each commutative operation.
struct Match {
    root: Value,
    scalar: Scalar,
    holes: [Option<Value>; 8],
    /// For each commutative operation in turn, a bit that says whether to swap its operands.
    swaps: u32,
    /// How many scalar operations become dead if the root is replaced.
    freed: usize,
}

/// The type and the cost of the code that a pattern would build.
struct Estimate {
    ty: Type,
    operations: usize,
    is_constant: bool,
}

impl Match {
    /// Matches the operands of `value` against `inner`. `dies` says whether `value` becomes dead if
    /// the root is replaced.
    fn node(
        &mut self,
        r: &Rewriter,
        math: Math,
        inner: &[Pattern],
        value: Value,
        dies: bool,
    ) -> bool {
        let mut is_swapped = false;
        if math.is_commutative() {
            is_swapped = self.swaps & 1 == 1;
            self.swaps >>= 1;
        }
        for (position, pattern) in inner.iter().enumerate() {
            let operand = r.operand(value, position ^ usize::from(is_swapped));
            if !self.operand(r, pattern, operand, dies) {
                return false;
            }
        }
        self.freed += if dies { operations(r, value) } else { 0 };
        true
    }

    fn operand(&mut self, r: &Rewriter, pattern: &Pattern, value: Value, user_dies: bool) -> bool {
        match *pattern {
            Pattern::Number(number) => all_components(r, value, &|x| x == number),
            Pattern::Hole(slot, kind) => {
                *self.holes[slot].get_or_insert(value) == value && is_of_kind(r, value, kind)
            }
            Pattern::Op(math, inner) => {
                let (inst, root) = (&r[value], &r[self.root]);
                inst.op == Op::Math(math)
                    && (inst.precision == root.precision || root.precision == Precision::None)
                    && root.exactness >= inst.exactness
                    && self.node(r, math, inner, value, user_dies && r.has_one_use(value))
            }
        }
    }

    /// Returns `None` if the target lacks an operation of the pattern, or the shapes of its
    /// operands do not fit.
    fn estimate(&self, r: &Rewriter, pattern: &Pattern) -> Option<Estimate> {
        let (ty, is_constant) = match *pattern {
            Pattern::Number(_) => (Type::vector(self.scalar, 1), true),
            Pattern::Hole(slot, _) => {
                let value = self.holes[slot]?;
                (r.ty(value), r.constant(value).is_some())
            }
            Pattern::Op(math, inner) => return self.estimate_op(r, math, inner),
        };
        Some(Estimate {
            ty,
            operations: 0,
            is_constant,
        })
    }

    fn estimate_op(&self, r: &Rewriter, math: Math, inner: &[Pattern]) -> Option<Estimate> {
        let parts = inner.iter().map(|pattern| self.estimate(r, pattern));
        let parts: Vec<Estimate> = parts.collect::<Option<_>>()?;
        let types: Vec<Type> = parts.iter().map(|part| part.ty).collect();
        let fits = match math {
            Math::MatrixProduct => types.iter().all(|ty| !ty.is_scalar()),
            _ if math.is_componentwise() => types.iter().all(|ty| !ty.is_matrix()),
            _ => types.iter().all(|&ty| ty == types[0]),
        };
        if !fits || !r.may_introduce(math, types[0].scalar()?) {
            return None;
        }
        let ty = math.result_type(&types);
        let is_constant = parts.iter().all(|p| p.is_constant);
        let mut operations = parts.iter().map(|part| part.operations).sum();
        if !is_constant {
            operations += math_operations(math, &types, ty);
        }
        Some(Estimate {
            ty,
            operations,
            is_constant,
        })
    }

    fn build(&self, r: &mut Rewriter, pattern: &Pattern) -> Value {
        match *pattern {
            Pattern::Number(number) => r.number(Type::vector(self.scalar, 1), number),
            Pattern::Hole(slot, _) => self.holes[slot].unwrap_or(self.root),
            Pattern::Op(op, inner) => {
                let operands: Vec<Value> = inner.iter().map(|part| self.build(r, part)).collect();
                math(r, op, &operands, self.precision(r))
            }
        }
    }

    /// The precision for the new operations. If the root is a boolean operation, it has none, and
    /// that of the comparison below it is used.
    fn precision(&self, module: &Module) -> Precision {
        match module[self.root].precision {
            Precision::None => module[module.operand(self.root, 0)].precision,
            precision => precision,
        }
    }
}

fn is_of_kind(module: &Module, value: Value, kind: Kind) -> bool {
    match kind {
        Kind::Any => true,
        Kind::Scalar => module.ty(value).is_scalar(),
        Kind::Vector => module.ty(value).is_vector(),
        Kind::Matrix => module.ty(value).is_matrix(),
        Kind::Constant => all_components(module, value, &|x| x == 0.0 || is_moderate(x)),
        Kind::PositiveConstant => all_components(module, value, &|x| x > 0.0 && is_moderate(x)),
        Kind::PositiveScalar => {
            module.ty(value).is_scalar() && is_of_kind(module, value, Kind::PositiveConstant)
        }
        // The lowest integer is left out, because negating it overflows.
        Kind::NegativeConstant => all_components(module, value, &|x| {
            x < 0.0 && x > i32::MIN.into() && is_moderate(x)
        }),
        Kind::PowerOfTwo => all_components(module, value, &|x| {
            (-4..=4).any(|exponent| x == libm::ldexp(1.0, exponent))
        }),
    }
}

/// Whether a number is so moderate that the product or quotient of any two such numbers is a normal
/// float.
fn is_moderate(number: f64) -> bool {
    (1e-18..1e18).contains(&number.abs())
}

fn all_components(module: &Module, value: Value, test: &dyn Fn(f64) -> bool) -> bool {
    match (module.constant(value), module.ty(value).scalar()) {
        (Some(bits), Some(scalar)) => bits.iter().all(|&bits| test(fold::number(scalar, bits))),
        _ => false,
    }
}
