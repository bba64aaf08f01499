//! Removes the writes to `gl_Position` and `gl_PointSize` if the next stage does not read them.
//!
//! This does not apply to the stage before the rasterizer, because the rasterizer always uses them.

use crate::ir::{Module, Op, VariableId};
use crate::language::{BuiltIn, Name, Stage, Storage};
use crate::link::interface::edit;
use crate::link::{Link, Linker};

pub fn drop_unread(linker: &mut Linker, link: &Link) {
    if link.consumer == Stage::Fragment || link.producer == Stage::TessControl {
        return;
    }
    for name in [BuiltIn::Position, BuiltIn::PointSize] {
        let mut consumers = link.boundary.consumers.iter();
        if consumers.any(|&consumer| may_read(&linker.modules[consumer], name)) {
            continue;
        }
        for &producer in &link.boundary.producers {
            if let Some(variable) = plain_output(&linker.modules[producer], name) {
                let module = linker.edit(producer);
                edit::make_private(module, &[variable]);
                module[variable].name = Name::default();
                module[variable].builtin = None;
                if producer == link.boundary.producers[0] {
                    let reason = link.unread();
                    linker.removal_log.note_whole(link, name.name(), &reason);
                }
            }
        }
    }
}

/// The built-in output `name`, unless the source redeclares it or makes it `invariant` or
/// `precise`.
fn plain_output(module: &Module, name: BuiltIn) -> Option<VariableId> {
    let id = module.find_builtin(name)?;
    let variable = &module[id];
    let is_redeclared = module.interface().contains(&id);
    let is_qualified = variable.qualifiers.invariant || variable.qualifiers.precise;
    (variable.storage == Storage::Output && !is_qualified && !is_redeclared).then_some(id)
}

fn may_read(module: &Module, name: BuiltIn) -> bool {
    module.instructions().iter().any(|&value| {
        let first = module.operands(value).first();
        let Some(&base) = first.filter(|&&base| module.op(base).is_place()) else {
            return false;
        };
        let root = &module[module.root(base)];
        let fields = module.types.members(module.ty(base));
        root.is_builtin()
            && root.storage == Storage::Input
            && match module.op(value) {
                Op::FieldPlace(index) => fields[index as usize].builtin() == Some(name),
                Op::Load if !fields.is_empty() => true,
                _ => root.is(name),
            }
    })
}
