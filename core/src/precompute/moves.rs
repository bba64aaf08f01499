//! Chooses the values that become uniforms, and makes them so.

use super::formula::Computable;
use crate::Precomputed;
use crate::api::{Formula, Operation};
use crate::arena::Table;
use crate::artifacts::Artifacts;
use crate::ir::{Action, Global, Module, Rewriter, Site, Value, Variable, VariableId};
use crate::language::{Precision, Scalar, Storage, Type};
use crate::opt::{Settings, math_operations};

/// How much of a name may tell the inputs.
const MAX_STEM: usize = 32;

pub struct Move {
    pub value: Value,
    pub uniform: Precomputed,
}

/// The largest computable expressions that pay for their upload, with at least one operation saved
/// for each component. Only the expression itself decides that.
pub fn worthwhile(computable: &Computable, settings: &Settings) -> Vec<Move> {
    let mut moves = Vec::new();
    each_needed(computable.module, &mut |value| {
        let found = Move::of(computable, value, settings);
        let stays = found.is_none();
        moves.extend(found);
        stays
    });
    moves.reverse();
    moves
}

/// Visits the instructions backwards, but not those whose every user has left. `stays` tells.
pub fn each_needed(module: &Module, stays: &mut dyn FnMut(Value) -> bool) {
    let mut is_needed: Table<Value, bool> = Table::default();
    for &(_, site) in module.block_tree().sites().iter().rev() {
        match site {
            Site::Control(value) => is_needed[value] = true,
            Site::Inst(value) => {
                let is_live = is_needed[value] || module.effects(value).is_observable();
                if is_live && stays(value) {
                    for &operand in module.operands(value) {
                        is_needed[operand] = true;
                    }
                }
            }
        }
    }
}

impl Move {
    fn of(computable: &Computable, value: Value, settings: &Settings) -> Option<Move> {
        let operations = computable.operations(value)?;
        let shape = computable.module.ty(value).shape()?;
        if shape.scalar != Scalar::Float || operations < shape.components() {
            return None;
        }
        let formula = computable.formula(value)?;
        let uniform = Precomputed {
            name: name(&formula, settings.minify),
            glsl_type: shape.name(),
            expression: formula.to_string(),
            inputs: formula.inputs().into_iter().map(str::to_owned).collect(),
            operations: operations_in(&formula),
            formula,
        };
        let known = settings.precomputable.as_ref();
        let is_known = known.is_none_or(|names| names.contains(&uniform.name));
        (is_known && !uniform.inputs.is_empty()).then_some(Move { value, uniform })
    }

    /// The operations saved for each uniform vector.
    pub fn merit(&self) -> usize {
        self.uniform.operations / usize::from(self.uniform.formula.shape.columns)
    }

    /// Says whether there were any.
    pub fn make_all(module: &mut Module, artifacts: &mut Artifacts, moves: Vec<Move>) -> bool {
        let mut uniforms: Table<Value, Option<VariableId>> = Table::default();
        let is_empty = moves.is_empty();
        for Move { value, uniform } in moves {
            uniforms[value] = Some(declare(module, artifacts, value, uniform));
        }
        !is_empty
            && module.rewrite(&mut |r: &mut Rewriter, value| match uniforms[value] {
                Some(uniform) => Action::Replace(r.load_variable(uniform)),
                None => Action::Keep,
            })
    }
}

fn operations_in(formula: &Formula) -> usize {
    let ty = Type::Basic(formula.shape);
    let operands = formula.operands.iter();
    let types: Vec<Type> = operands.clone().map(|own| Type::Basic(own.shape)).collect();
    let own = match formula.operation {
        Operation::Math(math) => math_operations(math, &types, ty),
        Operation::Convert => formula.shape.components(),
        _ => 0,
    };
    own + operands.map(operations_in).sum::<usize>()
}

fn declare(
    module: &mut Module,
    artifacts: &mut Artifacts,
    value: Value,
    uniform: Precomputed,
) -> VariableId {
    let mut declared = artifacts.precomputed.iter();
    if let Some(&(id, _)) = declared.find(|(_, own)| *own == uniform) {
        return id;
    }
    let precision = if module.target.version.is_es() {
        Precision::High
    } else {
        Precision::None
    };
    let ty = Type::Basic(uniform.formula.shape);
    let mut variable = Variable::new(
        uniform.name.as_str().into(),
        ty,
        Storage::Uniform,
        precision,
    );
    variable.span = module[value].span;
    let id = module.variables.push(variable);
    module.globals.push(Global::Variable(id));
    artifacts.precomputed.push((id, uniform));
    id
}

/// A name follows from the formula alone, so that stages which were compiled apart agree on it.
fn name(formula: &Formula, minify: bool) -> String {
    let mut stem = String::from("pre");
    for input in formula.inputs().into_iter().filter(|_| !minify) {
        let words = input.split(|letter: char| !letter.is_ascii_alphanumeric());
        for word in words.filter(|word| word.len() > 1) {
            if stem.len() + word.len() < MAX_STEM && !stem.split('_').any(|own| own == word) {
                stem = format!("{stem}_{word}");
            }
        }
    }
    format!("{stem}_{:08x}", fingerprint(formula))
}

/// FNV-1a. The text alone does not tell the types of the inputs.
fn fingerprint(formula: &Formula) -> u32 {
    let text = format!("{} {formula}", formula.shape.name());
    let operands = formula.operands.iter().map(fingerprint);
    let words = text.bytes().map(u32::from).chain(operands);
    words.fold(0x811c_9dc5, |hash, word| {
        (hash ^ word).wrapping_mul(0x0100_0193)
    })
}
