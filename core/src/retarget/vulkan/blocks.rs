//! States the packing of each block that relies on Vulkan's default, as OpenGL's default differs.

use crate::ir::{Module, VariableId};
use crate::language::{LayoutItem, Packing, Storage};
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    for id in module.interface() {
        if module.types.block(module[id].ty).is_some() {
            state_packing(module, id);
        }
    }
    false
}

fn state_packing(module: &mut Module, block: VariableId) {
    let packing = match module[block].storage {
        Storage::Uniform => Packing::Std140,
        Storage::Buffer => Packing::Std430,
        _ => return,
    };
    if module.block_layout(block).packing == Packing::default() {
        let item = LayoutItem::new(packing.qualifier(), None);
        module[block].qualifiers.layout.0.push(item);
    }
}
