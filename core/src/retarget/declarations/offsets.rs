//! Drops `offset` and `align` from a block, and fills the gaps that they made with unused members.
//!
//! ```text
//! vec4 a;  layout(offset = 32) vec2 b;    =>    vec4 a;  vec4 Block_gap0;  vec2 b;
//! ```
//!
//! It is legal because every member stays where it was.

use super::fresh::FreshNames;
use crate::ir::{Module, VariableId};
use crate::language::{BlockLayout, Field, LayoutName, Precision, Qualifiers, Scalar, Type};
use crate::link::{Boundary, Modules};

const PLACING: [LayoutName; 2] = [LayoutName::Offset, LayoutName::Align];

/// A block with wider gaps is refused.
const MAX_FILLERS: usize = 256;

pub fn run(modules: &mut Modules, _: &[Boundary]) {
    let mut names = FreshNames::new(modules);
    for id in modules.handles() {
        let module = &mut modules[id];
        for block in module.interface() {
            if loses_placing(module, block) {
                fill_gaps(module, block, &mut names);
            }
        }
    }
}

fn loses_placing(module: &Module, id: VariableId) -> bool {
    let Some(block) = module.types.block(module[id].ty) else {
        return false;
    };
    let (site, member_site) = module.layout_sites(id);
    let loses = |layout, site| PLACING.iter().any(|&item| module.loses(layout, item, site));
    loses(&module[id].qualifiers.layout, site)
        || (block.fields.iter()).any(|member| loses(&member.qualifiers.layout, member_site))
}

fn fill_gaps(module: &mut Module, id: VariableId, names: &mut FreshNames) -> Option<()> {
    let Type::Struct(block) = module.types.innermost(module[id].ty) else {
        return None;
    };
    let rules = module.block_layout(id);
    let plain_rules = BlockLayout {
        align: None,
        ..rules
    };
    let old = module.types.structs[block].clone();
    let precision = if module.target.version.is_es() {
        Precision::High
    } else {
        Precision::None
    };
    let mut members = Vec::new();
    let mut fillers = 0;
    let mut end = 0;
    for (member, placed) in old
        .fields
        .iter()
        .zip(rules.place(&module.types, &old.fields))
    {
        let mut member = member.clone();
        member.qualifiers.layout.remove(&PLACING);
        let natural = plain_rules.place(&module.types, std::slice::from_ref(&member));
        while u64::next_multiple_of(end, natural[0].extent.alignment) < placed.offset {
            let is_whole_row = end % 16 == 0 && placed.offset - end >= 16;
            let width = if is_whole_row { 4 } else { 1 };
            if fillers == MAX_FILLERS {
                return None;
            }
            members.push(Field {
                name: names.of(&format!("{}.gap{fillers}", old.name)),
                ty: Type::vector(Scalar::Float, width),
                qualifiers: Qualifiers {
                    precision,
                    ..Qualifiers::default()
                },
                storage: None,
            });
            fillers += 1;
            end += 4 * u64::from(width);
        }
        end = placed.end();
        members.push(member);
    }
    module.set_fields(block, members);
    module[id].qualifiers.layout.remove(&PLACING);
    Some(())
}
