//! Checks each rule against the arithmetic of the evaluator, on seeded operands.

use super::pattern::{Kind, Pattern, Rule, Validity};
use super::rules::{OPERATIONS, rules};
use crate::eval::World;
use crate::ir::fold::{self, Operand};
use crate::ir::{Bits, Op};
use crate::language::{Math, Scalar, Type, Types};

#[derive(Clone)]
struct Sample {
    ty: Type,
    bits: Vec<Bits>,
}

impl Sample {
    fn numbers(self) -> Vec<f64> {
        let number = |&bits| fold::number(self.ty.scalar().unwrap(), bits);
        self.bits.iter().map(number).collect()
    }
}

struct Trial {
    world: World,
    /// The kind of each hole of the rule.
    kinds: [Kind; 8],
    scalar: Scalar,
    /// If set, half of the unconstrained floats are taken from [`EDGES`].
    on_edges: bool,
}

const EDGES: [f32; 9] = [
    0.0,
    -0.0,
    1e-45,
    -1e-40,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

impl Trial {
    fn new(rule: &Rule, seed: u64, scalar: Scalar, on_edges: bool) -> Trial {
        let world = World {
            seed,
            ..World::default()
        };
        let mut kinds = [Kind::Any; 8];
        note_kinds(rule.operands, &mut kinds);
        Trial {
            world,
            kinds,
            scalar,
            on_edges,
        }
    }

    fn hole(&self, slot: usize, kind: Kind) -> Sample {
        let ty = match kind {
            Kind::Vector => Type::vector(self.scalar, 3),
            Kind::Matrix => Type::matrix(self.scalar, 3, 3),
            _ => Type::vector(self.scalar, 1),
        };
        let component = |index: usize| {
            let hash = self.world.hash("", (16 * slot + index) as u64);
            let size = if self.scalar.is_float() {
                (hash % 4000 + 1) as f64 / 999.0
            } else {
                (hash % 20 + 1) as f64
            };
            let number = match kind {
                _ if self.scalar == Scalar::Bool => (hash % 2) as f64,
                Kind::Constant if self.on_edges && hash.is_multiple_of(4) => {
                    EDGES[(hash >> 8) as usize % 2].into()
                }
                Kind::Any | Kind::Scalar | Kind::Vector | Kind::Matrix
                    if self.on_edges && hash.is_multiple_of(2) =>
                {
                    EDGES[(hash >> 8) as usize % EDGES.len()].into()
                }
                Kind::PositiveConstant | Kind::PositiveScalar => size,
                Kind::NegativeConstant => -size,
                Kind::PowerOfTwo => (1 << (hash % 4)) as f64,
                _ => size * [1.0, -1.0][(hash >> 32) as usize % 2],
            };
            fold::from_number(self.scalar, number)
        };
        let bits = (0..ty.shape().unwrap().components())
            .map(component)
            .collect();
        Sample { ty, bits }
    }

    fn value(&self, pattern: &Pattern) -> Option<Sample> {
        match *pattern {
            Pattern::Hole(slot, _) => Some(self.hole(slot, self.kinds[slot])),
            Pattern::Number(number) => Some(Sample {
                ty: Type::vector(self.scalar, 1),
                bits: vec![fold::from_number(self.scalar, number)],
            }),
            Pattern::Op(math, inner) => self.apply(math, inner),
        }
    }

    fn apply(&self, math: Math, inner: &[Pattern]) -> Option<Sample> {
        let samples: Vec<Sample> = inner.iter().map(|p| self.value(p)).collect::<Option<_>>()?;
        let ty = math.result_type(&samples.iter().map(|sample| sample.ty).collect::<Vec<_>>());
        let operands: Vec<_> = samples
            .iter()
            .map(|s| Operand {
                ty: s.ty,
                bits: &s.bits,
            })
            .collect();
        let bits = fold::apply(&Types::default(), Op::Math(math), ty, &operands)?;
        Some(Sample { ty, bits })
    }
}

fn note_kinds(patterns: &[Pattern], kinds: &mut [Kind; 8]) {
    for pattern in patterns {
        match *pattern {
            Pattern::Hole(slot, kind) => kinds[slot] = kind,
            Pattern::Op(_, inner) => note_kinds(inner, kinds),
            Pattern::Number(_) => {}
        }
    }
}

fn has_vector(patterns: &[Pattern]) -> bool {
    let mut kinds = [Kind::Any; 8];
    note_kinds(patterns, &mut kinds);
    kinds.contains(&Kind::Vector)
}

/// The types of the values that a rule's holes can take.
fn scalars(math: Math, rule: &Rule) -> &'static [Scalar] {
    use Math::*;
    let is_on_booleans = |p: &Pattern| matches!(p, Pattern::Op(Not, _));
    match math {
        And | Or | Choose => &[Scalar::Bool],
        Not if rule.operands.iter().any(is_on_booleans) => &[Scalar::Bool],
        Rem | Shl | Shr | BitNot | BitAnd | BitOr | BitXor | FloatBitsToInt => &[Scalar::Int],
        FloatBitsToUint => &[Scalar::Uint],
        _ if rule.validity == Validity::Integer => &[Scalar::Int],
        _ if rule.validity == Validity::Regroups || has_vector(rule.operands) => &[Scalar::Float],
        Neg | Add | Sub | Mul | Div | Abs | Min | Max | Not => &[Scalar::Float, Scalar::Int],
        _ => &[Scalar::Float],
    }
}

/// Checks that both sides of a rule agree wherever the left side is defined, and returns how often
/// it was.
fn check(math: Math, rule: &Rule, scalar: Scalar) -> usize {
    let is_exact = rule.validity == Validity::Exact || !scalar.is_float();
    let mut defined = 0;
    for seed in 0..200 {
        let trial = Trial::new(rule, seed, scalar, false);

        let Some(old) = trial.apply(math, rule.operands).map(Sample::numbers) else {
            continue;
        };
        let new = trial.value(&rule.result).map(Sample::numbers);
        let new = new.unwrap_or_else(|| panic!("{math:?} {rule:?} gives an undefined result"));
        for (old, new) in old
            .iter()
            .zip(new.iter().cycle())
            .filter(|(old, _)| old.is_finite())
        {
            let allowed = if is_exact {
                0.0
            } else {
                1e-4 * old.abs().max(1.0)
            };
            assert!(
                (old - new).abs() <= allowed,
                "{math:?} {rule:?}: {old} became {new}"
            );
            defined += 1;
        }
    }
    defined
}

#[test]
fn every_rule_keeps_the_value() {
    for &math in OPERATIONS {
        for rule in rules(math) {
            let trials = scalars(math, rule).iter();
            let defined: usize = trials.map(|&scalar| check(math, rule, scalar)).sum();
            assert!(defined >= 20, "{math:?} {rule:?} was hardly tried");
        }
    }
}

/// Both sides must give the same bits, or both a NaN.
fn check_edges(math: Math, rule: &Rule) {
    let canonical = |sample: Sample| -> Vec<Option<Bits>> {
        let scalar = sample.ty.scalar().unwrap();
        let number = |bits| (!fold::number(scalar, bits).is_nan()).then_some(bits);
        sample.bits.into_iter().map(number).collect()
    };
    for seed in 0..500 {
        let trial = Trial::new(rule, seed, Scalar::Float, true);
        let old = trial.apply(math, rule.operands).map(canonical);
        let new = trial.value(&rule.result).map(canonical);
        assert_eq!(old, new, "{math:?} {rule:?}, seed {seed}");
    }
}

#[test]
fn exact_rules_hold_for_zeros_subnormals_infinities_and_nan() {
    for &math in OPERATIONS {
        for rule in rules(math) {
            if rule.validity == Validity::Exact && scalars(math, rule).contains(&Scalar::Float) {
                check_edges(math, rule);
            }
        }
    }
}
