//! Replaces a variable by one for each of its parts.

use crate::arena::{Map, Table};
use crate::ir::{Action, Builder, Module, Op, Rewriter, Value, Variable, VariableId};
use crate::language::{Field, Storage};
use crate::link::edit;

pub struct Part {
    /// The fields and elements that lead to it.
    pub path: Vec<u32>,
    pub variable: VariableId,
}

/// A new variable for each member of a block, with that member's qualifiers.
pub fn members(module: &mut Module, block: VariableId) -> Vec<Part> {
    let whole = module[block].clone();
    let fields = module.types.fields(whole.ty).to_vec();
    let part = |(index, field): (u32, Field)| Part {
        path: vec![index],
        variable: module.variables.push(Variable {
            builtin: field.builtin(),
            name: field.name,
            ty: field.ty,
            qualifiers: field.qualifiers,
            ..whole.clone()
        }),
    };
    (0..).zip(fields).map(part).collect()
}

/// Redirects every use of `whole` to its parts, which the caller declares. An input or output that
/// is used as a whole, or indexed at run time, stays as a private global and is copied from or to
/// the parts.
pub fn split(module: &mut Module, whole: VariableId, parts: &[Part]) {
    let Some(places) = plan(module, whole, parts) else {
        return copy(module, whole, parts);
    };
    edit::undeclare(module, &[whole]);
    module.last_elements.retain(|last| last.variable != whole);
    module.rewrite(&mut |r: &mut Rewriter, value| match places[value] {
        Place::Other => Action::Keep,
        Place::Above => Action::Remove,
        Place::Part(variable) => Action::Replace(r.place_of(variable)),
    });
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Other,
    /// A place that contains several parts, such as `a[0]` if the parts are `a[0].x` and `a[0].y`.
    Above,
    Part(VariableId),
}

/// Classifies each place, or returns `None` if some use does not lead to a single part.
fn plan(module: &Module, whole: VariableId, parts: &[Part]) -> Option<Table<Value, Place>> {
    let by_path: Map<&[u32], VariableId> =
        (parts.iter().map(|part| (&part.path[..], part.variable))).collect();
    let mut places = Table::default();
    let mut paths: Map<Value, Vec<u32>> = Map::default();
    for &value in module.instructions() {
        for &operand in module.operands(value) {
            let mut path = match paths.get(&operand) {
                Some(path) => path.clone(),
                None if module.op(operand) == Op::Variable(whole) => Vec::new(),
                None => continue,
            };
            path.push(module.fixed_index(value)?);
            places[value] = match by_path.get(&path[..]) {
                Some(&variable) => Place::Part(variable),
                None => {
                    paths.insert(value, path);
                    Place::Above
                }
            };
        }
    }
    Some(places)
}

fn copy(module: &mut Module, whole: VariableId, parts: &[Part]) {
    let is_output = module[whole].storage == Storage::Output;
    module.retire(whole);
    let mut build = |b: &mut Builder| {
        for part in parts {
            let mut inner = b.place_of(whole);
            for &index in &part.path {
                inner = b.part(inner, index);
            }
            let outer = b.place_of(part.variable);
            let (from, to) = if is_output {
                (inner, outer)
            } else {
                (outer, inner)
            };
            let value = b.load(from);
            b.store(to, value);
        }
    };
    if is_output {
        edit::before_emit_points(module, &mut build);
    } else {
        module.prepend(build);
    }
}
