//! Replaces the arrays of arrays inside a stage, for a target that has none. Each inner array
//! becomes the only field of a struct, and every version has arrays of structs.
//!
//! ```text
//! float grid[3][4];          struct Row { float items[4]; };  Row grid[3];
//! grid[y][x] = 1.0;     =>   grid[y].items[x] = 1.0;
//! ```
//!
//! What the application or another stage can see must keep its type, and is refused later.

use crate::ir::{Action, Module, Op, Rewriter, Value};
use crate::language::{Feature, Field, Precision, Qualifiers, Struct, StructId, Type, Types};
use crate::link::edit;
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let types = &module.types;
    let is_present = (types.arrays.handles()).any(|id| is_nested(types, Type::Array(id)));
    if !is_present || module.target.accepts(Feature::ArraysOfArrays) {
        return false;
    }
    let mut visible = module.interface();
    visible.retain(|&id| types.contains(module[id].ty, &|part| is_nested(types, part)));
    // Nor can we edit a constant expression that only the driver can compute.
    let is_unfolded = |value| module.operand_count(value) > 0 && is_nested(types, module.ty(value));
    if (visible.iter()).any(|&id| module.is_used(id) || module[id].keep)
        || module.floating_values().any(is_unfolded)
    {
        return false;
    }
    edit::undeclare(module, &visible);
    let rows = wrap_rows(module);
    let row_of = |module: &Module, array: Type| match module.types.element(array) {
        Some(Type::Struct(id)) if rows.contains(&id) => Some(Type::Struct(id)),
        _ => None,
    };
    module.rewrite(&mut |r: &mut Rewriter, value| match r.op(value) {
        Op::Element | Op::ElementPlace if row_of(r, r.ty(r.operand(value, 0))).is_some() => {
            let (array, index) = (r.operand(value, 0), r.operand(value, 1));
            let row = r.element(array, index);
            Action::Replace(r.field(row, 0))
        }
        Op::Construct => match row_of(r, r.ty(value)) {
            Some(row) => {
                let (ty, parts) = (r.ty(value), r.operands(value).to_vec());
                let wrap = |part| r.construct(row, &[part]);
                let wrapped: Vec<Value> = parts.into_iter().map(wrap).collect();
                Action::Replace(r.construct(ty, &wrapped))
            }
            None => Action::Keep,
        },
        _ => Action::Keep,
    })
}

fn is_nested(types: &Types, ty: Type) -> bool {
    matches!(
        (ty, types.element(ty)),
        (Type::Array(_), Some(Type::Array(_)))
    )
}

/// Gives each array of arrays a new struct as its element type, and returns those structs.
fn wrap_rows(module: &mut Module) -> Vec<StructId> {
    let mut nested: Vec<Type> = module.types.arrays.handles().map(Type::Array).collect();
    nested.retain(|&ty| is_nested(&module.types, ty));
    let precisions: Vec<Precision> = nested
        .iter()
        .map(|&ty| highest_precision(module, ty))
        .collect();
    let mut rows = Vec::new();
    for (ty, precision) in nested.iter().zip(precisions) {
        let Type::Array(id) = *ty else { continue };
        let element = module.types.arrays[id].element;
        // Only the innermost array holds numbers. The others hold structs, which have no precision.
        let precision = if nested.contains(&element) {
            Precision::None
        } else {
            precision
        };
        let items = Field {
            name: "items".into(),
            ty: element,
            qualifiers: Qualifiers {
                precision,
                ..Qualifiers::default()
            },
            storage: None,
        };
        let row = module.types.structs.push(Struct {
            name: "Row".into(),
            fields: vec![items],
            is_block: false,
            is_builtin: false,
        });
        module.types.arrays[id].element = Type::Struct(row);
        rows.push(row);
    }
    clear_precisions(module, &nested);
    rows
}

/// The highest precision that anything gives to the numbers in an array of this type.
fn highest_precision(module: &Module, array: Type) -> Precision {
    let types = &module.types;
    let holds = |ty| std::iter::successors(Some(ty), |&ty| types.element(ty)).any(|ty| ty == array);
    let variables = module
        .variables
        .iter()
        .map(|(_, v)| (v.ty, v.qualifiers.precision));
    let fields = types
        .structs
        .iter()
        .flat_map(|(_, definition)| &definition.fields);
    let fields = fields.map(|field| (field.ty, field.qualifiers.precision));
    let values = module
        .values()
        .map(|value| (module.ty(value), module[value].precision));
    let holders = variables
        .chain(fields)
        .chain(values)
        .filter(|&(ty, _)| holds(ty));
    let highest = holders.map(|(_, precision)| precision).max();
    match highest.unwrap_or_default() {
        Precision::None if module.target.version.is_es() && module.takes_precision(array) => {
            Precision::High
        }
        stated => stated,
    }
}

/// Removes the precision from everything that now has an array of structs as its type.
fn clear_precisions(module: &mut Module, arrays: &[Type]) {
    let clear = |ty: Type, precision: &mut Precision| {
        if arrays.contains(&ty) {
            *precision = Precision::None;
        }
    };
    for id in module.variables.handles() {
        clear(module[id].ty, &mut module[id].qualifiers.precision);
    }
    for id in module.functions.handles() {
        clear(module[id].result, &mut module[id].precision);
    }
    for id in module.types.structs.handles() {
        for field in &mut module.types.structs[id].fields {
            clear(field.ty, &mut field.qualifiers.precision);
        }
    }
    for value in module.values() {
        clear(module.ty(value), &mut module[value].precision);
    }
}
