//! Compares a uniform or storage block that two stages declare.

use super::compare::{Comparison, Side, TypeRules};
use super::conformance::Conformance;
use crate::diagnostic::Problem;
use crate::language::{BlockLayout, Fact, LayoutName, MemoryQualifiers, Packing, Type};

/// GLSL §4.3.9 and ES §9.2.1: the members match, and so does the layout that results for each.
pub fn mismatch(sides: [Side; 2]) -> Option<Problem> {
    let mut comparison = Comparison::new(sides);
    let variables = comparison.variables();
    let rules = TypeRules {
        struct_names: Conformance::Forbidden,
        precision: Conformance::WebGl,
    };
    comparison.types(variables.map(|variable| variable.ty), rules);
    if variables[0].name.is_empty() != variables[1].name.is_empty() {
        let texts = variables.map(|variable| match variable.name.as_str() {
            "" => "none".to_owned(),
            name => format!("`{name}`"),
        });
        comparison.record(Conformance::Forbidden, "instance name", texts);
    }
    compare_bindings(&mut comparison);
    compare_layouts(&mut comparison);
    // GLSL §4.10: a block's memory qualifiers apply to each member. Only ES requires them to match.
    let conformance = Conformance::Mesa.or_forbidden(comparison.version.is_es());
    comparison.each_member(sides.map(Side::fields), |comparison, _, fields| {
        let memory = |side: usize| {
            let block = variables[side].qualifiers.memory;
            block.union(fields[side].qualifiers.memory)
        };
        compare_memory(comparison, conformance, [memory(0), memory(1)]);
    });
    comparison.finish("block ", sides[0].name())
}

pub fn compare_memory(
    comparison: &mut Comparison,
    conformance: Conformance,
    memory: [MemoryQualifiers; 2],
) {
    if memory[0] == memory[1] {
        return;
    }
    let [first, second] = memory.map(MemoryQualifiers::keywords);
    for keywords in first.into_iter().zip(second) {
        comparison.keywords(conformance, "memory qualifiers", keywords.into());
    }
}

/// GLSL §4.4.5: a block without a binding has binding 0. In desktop GLSL, it is enough if one stage
/// states the binding.
fn compare_bindings(comparison: &mut Comparison) {
    let variables = comparison.variables();
    let bindings = variables.map(|variable| variable.layout_value(LayoutName::Binding));
    if bindings[0].unwrap_or(0) != bindings[1].unwrap_or(0) {
        let is_forbidden = !bindings.contains(&None) || comparison.version.is_es();
        let conformance = Conformance::Mesa.or_forbidden(is_forbidden);
        comparison.values(conformance, LayoutName::Binding, bindings);
    }
}

fn order(layout: BlockLayout) -> Option<&'static str> {
    Some(if layout.is_row_major {
        "row_major"
    } else {
        "column_major"
    })
}

/// GLSL §4.4.5: a block inherits the default layout, and a member inherits its block's. If one stage
/// states a member's offset, the other must state the same.
fn compare_layouts(comparison: &mut Comparison) {
    let sides = comparison.sides;
    let blocks = sides.map(|side| side.module.block_layout(side.id));
    let packings = blocks.map(|block| Some(block.packing.qualifier().text()));
    comparison.keywords(Conformance::Forbidden, "layout", packings);
    comparison.keywords(Conformance::Mesa, "layout", blocks.map(order));
    // The matrix order of a member that contains no matrix has no effect. Only ES 3.10 and later
    // allow it to differ.
    let idle_order = Conformance::Tolerated
        .or_forbidden(blocks[0].is_row_major != blocks[1].is_row_major)
        .when(!comparison.version.has(Fact::IdleOrderMayDiffer));
    let placed = [0, 1].map(|side| blocks[side].place(sides[side].types(), sides[side].fields()));
    comparison.each_member(sides.map(Side::fields), |comparison, position, fields| {
        let layouts = fields.map(|field| &field.qualifiers.layout);
        let orders = [0, 1].map(|side| order(blocks[side].with(layouts[side])));
        let has_matrix = sides[0].types().contains(fields[0].ty, &Type::is_matrix);
        comparison.keywords(idle_order.or_forbidden(has_matrix), "layout", orders);
        let stated = layouts.map(|layout| layout.value(LayoutName::Offset));
        comparison.values(Conformance::Forbidden, LayoutName::Offset, stated);
        let resulting = [0, 1].map(|side| Some(placed[side][position].offset as i64));
        comparison.values(Conformance::Forbidden, LayoutName::Offset, resulting);
    });
}

/// GLSL §4.4.5: a `packed` block has no layout that two stages could share.
pub fn packed_in_both(sides: [Side; 2]) -> Option<Problem> {
    let first = sides[0].variable().first_use?;
    let second = sides[1].variable().first_use?;
    if sides[0].module.block_layout(sides[0].id).packing != Packing::Packed {
        return None;
    }
    let name = sides[0].name();
    let problem = Problem::error(format!("two stages use the `packed` block `{name}`"));
    let problem = problem.at(second).label(first, "the other use");
    Conformance::Tolerated.apply(sides[0].module.target.version, problem)
}
