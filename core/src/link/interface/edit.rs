//! The changes that linking makes to a module. The optimizer cleans up after each.
//!
//! An *emit point* is a place where the next stage takes this stage's outputs. In a geometry stage
//! that is each `EmitVertex`, and in any other stage each return from `main`.

use super::access::Access;
use super::declared::block_name;
use super::varying::{Component, Varying};
use crate::arena::{Set, Table};
use crate::ir::visit::each_block;
use crate::ir::{
    Action, Block, Builder, Exit, Global, Lane, Module, Op, Rewriter, Stmt, Value, VariableId,
};
use crate::language::{Stage, Storage, Type};
use crate::opt::budget::can_repeat;

/// Replaces the loads of some inputs, scalar by scalar. `sources` maps each of those inputs to its
/// index in `varyings`. `lane` returns the value to use for a component.
pub fn replace_loads(
    module: &mut Module,
    varyings: &[Varying],
    sources: &Table<VariableId, Option<usize>>,
    lane: &dyn Fn(&mut Builder, &Access, Component) -> Lane,
) {
    module.rewrite(&mut |builder: &mut Rewriter, value: Value| {
        if builder.op(value) != Op::Load {
            return Action::Keep;
        }
        let place = builder.operand(value, 0);
        let Some(position) = sources[builder.root(place)] else {
            return Action::Keep;
        };
        let access = Access::of(builder, place);
        let mut lanes = Vec::new();
        for component in access.components.clone() {
            let (leaf, index) = varyings[position].locate(component);
            let component = Component::new(position, leaf, index);
            lanes.push(lane(builder, &access, component));
        }
        let ty = builder.ty(value);
        Action::Replace(assemble(builder, ty, &mut lanes.as_slice()))
    });
}

/// Builds a value of type `ty`, taking its scalars from the front of `lanes`.
fn assemble(builder: &mut Builder, ty: Type, lanes: &mut &[Lane]) -> Value {
    if let (Some(width), Some(scalar)) = (ty.width(), ty.scalar()) {
        let taken = lanes.split_off(..width as usize);
        return builder.gather(scalar, taken.expect("a lane for each component"));
    }
    let mut parts = Vec::new();
    for index in 0..builder.types.part_count(ty).unwrap_or(0) {
        let part = builder.types.part(ty, index);
        parts.push(assemble(builder, part, lanes));
    }
    builder.construct(ty, &parts)
}

/// Loads a variable, or its element for one vertex.
pub fn load(
    builder: &mut Builder,
    variable: VariableId,
    vertex: Option<Value>,
    path: &[u32],
) -> Value {
    let mut place = builder.place_of(variable);
    if let Some(vertex) = vertex {
        place = builder.element(place, vertex);
    }
    for &index in path {
        place = builder.part(place, index);
    }
    builder.load(place)
}

/// Whether the budget for code size allows adding `size` instructions at each emit point.
pub fn can_add_at_emit_points(module: &Module, size: usize) -> bool {
    let instructions = module.instructions();
    let emits = |value: &&Value| module.emits_vertex(**value);
    let mut emit_points = instructions.iter().filter(emits).count();
    each_block(&module[module.main()].body, &mut |block| {
        emit_points += usize::from(matches!(block.exit, Exit::Return(_)));
    });
    can_repeat(size, emit_points, instructions.len())
}

/// Inserts the code that `build` makes before each emit point: each `EmitVertex` in a geometry
/// stage, and each return from `main` in any other.
pub fn before_emit_points(module: &mut Module, build: &mut dyn FnMut(&mut Builder)) {
    let is_geometry = module.target.stage == Stage::Geometry;
    module.edit_bodies(&mut |module, function, body| {
        if !is_geometry && function != module.main() {
            return false;
        }
        let mut built = |module: &mut Module| {
            let mut builder = Builder::new(module);
            builder.span = builder[function].span;
            builder.open();
            build(&mut builder);
            builder.close().stmts
        };
        insert_in(module, body, is_geometry, &mut built);
        true
    });
}

fn insert_in(
    module: &mut Module,
    block: &mut Block,
    is_geometry: bool,
    built: &mut dyn FnMut(&mut Module) -> Vec<Stmt>,
) {
    for mut stmt in std::mem::take(&mut block.stmts) {
        if matches!(stmt, Stmt::Inst(value) if module.emits_vertex(value)) {
            block.stmts.extend(built(module));
        }
        for inner in stmt.blocks_mut() {
            insert_in(module, inner, is_geometry, built);
        }
        block.stmts.push(stmt);
    }
    if !is_geometry && matches!(block.exit, Exit::Return(_)) {
        block.stmts.extend(built(module));
    }
}

/// Takes declarations out of the stage's interface.
pub fn undeclare(module: &mut Module, variables: &[VariableId]) {
    let (mut is_gone, mut names) = (Table::default(), Set::default());
    let is_qualifier =
        |global: &Global| matches!(global, Global::Invariant(_) | Global::Precise(_));
    let has_qualifiers = module.globals.iter().any(is_qualifier);
    for &variable in variables {
        is_gone[variable] = true;
        if has_qualifiers {
            names.extend(module.global_names(variable));
        }
    }
    module.globals.retain(|global| match global {
        Global::Variable(variable) => !is_gone[*variable],
        Global::Invariant(name) | Global::Precise(name) => !names.contains(name.name()),
        _ => true,
    });
}

/// Turns outputs into ordinary global variables, and their blocks into structs.
pub fn make_private(module: &mut Module, variables: &[VariableId]) {
    undeclare(module, variables);
    for &variable in variables {
        if block_name(module, variable).is_some()
            && let Type::Struct(id) = module.types.innermost(module[variable].ty)
        {
            let block = &mut module.types.structs[id];
            block.is_block = false;
            for member in &mut block.fields {
                (member.qualifiers, member.storage) = (member.qualifiers.only_precision(), None);
            }
        }
        module.set_storage(variable, Storage::Private);
        module[variable].qualifiers = module[variable].qualifiers.only_precision();
    }
}
