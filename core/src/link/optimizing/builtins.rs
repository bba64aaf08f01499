//! Drops `gl_Position` and `gl_PointSize` where they go to a stage that does not read them.
//!
//! Only the stage before the rasterizer has built-in outputs that count whether read or not.

use crate::ir::{Module, Op, VariableId};
use crate::language::{Name, Stage, Storage};
use crate::link::interface::edit;
use crate::link::{Link, Linker};

pub fn drop_unread(linker: &mut Linker, link: &Link) {
    if link.consumer == Stage::Fragment || link.producer == Stage::TessControl {
        return;
    }
    for name in ["gl_Position", "gl_PointSize"] {
        let mut consumers = link.boundary.consumers.iter();
        if consumers.any(|&consumer| may_read(&linker.modules[consumer], name)) {
            continue;
        }
        for &producer in &link.boundary.producers {
            if let Some(variable) = plain_output(&linker.modules[producer], name) {
                let module = linker.edit(producer);
                edit::make_private(module, &[variable]);
                module[variable].name = Name::default();
                module[variable].is_builtin = false;
                if producer == link.boundary.producers[0] {
                    linker.removal_log.note_whole(link, name, &link.unread());
                }
            }
        }
    }
}

/// The built-in output `name`, unless the author has said something about it.
fn plain_output(module: &Module, name: &str) -> Option<VariableId> {
    let (id, variable) = module
        .variables
        .iter()
        .find(|(_, own)| own.is_builtin && own.name == name)?;
    let is_redeclared = module.interface().contains(&id);
    let is_qualified = variable.qualifiers.invariant || variable.qualifiers.precise;
    (variable.storage == Storage::Output && !is_qualified && !is_redeclared).then_some(id)
}

fn may_read(module: &Module, name: &str) -> bool {
    module.instructions().iter().any(|&value| {
        let first = module.operands(value).first();
        let Some(&base) = first.filter(|&&base| module.op(base).is_place()) else {
            return false;
        };
        let root = &module[module.root(base)];
        let fields = module.types.fields(module.types.innermost(module.ty(base)));
        root.is_builtin
            && root.storage == Storage::Input
            && match module.op(value) {
                Op::FieldPlace(index) => fields[index as usize].name == name,
                Op::Load if !fields.is_empty() => true,
                // As in `gl_PositionIn`.
                _ => root.name.starts_with(name),
            }
    })
}
