//! Drops the layout qualifiers that the target lacks. It is legal for those that the application
//! can set instead, which becomes its duty, and for those that only restate a default.

use crate::artifacts::Artifacts;
use crate::ir::{Global, Module, VariableId};
use crate::language::{
    Fact, Feature, Layout, LayoutItem, LayoutName, Packing, Site, Stage, Storage,
};
use crate::link::outer_name;
use crate::opt::Settings;
use crate::{Duty, reflect};

pub fn run(module: &mut Module, artifacts: &mut Artifacts, _: &Settings) -> bool {
    for id in module.interface() {
        if module[id].is_builtin() || module.is_varying(id) {
            continue;
        }
        hand_over(module, artifacts, id);
    }
    if module.target.version.has(Fact::InWebGl) {
        drop_driver_packings(module);
    }
    let has_blocks = module.keeps_feature(Feature::UniformBlocks);
    module
        .globals
        .retain(|global| has_blocks || !matches!(global, Global::Layout(Storage::Uniform, _, _)));
    false
}

impl Module {
    /// The sites of the layout of a variable, and of its members.
    pub(in crate::retarget) fn layout_sites(&self, id: VariableId) -> (Site, Site) {
        let is_block = self.types.block(self[id].ty).is_some();
        let element = self.types.innermost(self[id].ty);
        match (self[id].storage, is_block) {
            (Storage::Input, true) => (Site::InputBlock, Site::InputMember),
            (Storage::Input, false) => (Site::Input, Site::InputMember),
            (Storage::Uniform, true) => (Site::UniformBlock, Site::UniformMember),
            (Storage::Uniform, false) => (Site::of_uniform(element), Site::UniformMember),
            (Storage::Buffer, _) => (Site::BufferBlock, Site::BufferMember),
            (_, true) => (Site::OutputBlock, Site::OutputMember),
            (_, false) => (Site::Output, Site::OutputMember),
        }
    }

    pub(super) fn loses(&self, layout: &Layout, item: LayoutName, site: Site) -> bool {
        let needs = item.availability(site, self.target.stage);
        layout.has(item) && needs.is_some_and(|needs| !self.keeps(needs))
    }
}

/// WebGL 2 refuses the words `shared` and `packed`, so they are dropped. That leaves the offsets to
/// the driver, as before. A default of `std140` moves to the blocks that had it, so that no other
/// block inherits it.
fn drop_driver_packings(module: &mut Module) {
    let is_refused =
        |layout: &Layout| layout.has(LayoutName::Shared) || layout.has(LayoutName::Packed);
    let has_refused = module.globals.iter().any(|global| match global {
        Global::Layout(_, layout, _) => is_refused(layout),
        Global::Variable(id) => is_refused(&module[*id].qualifiers.layout),
        _ => false,
    });
    if !has_refused {
        return;
    }
    let strip = |layout: &mut Layout| {
        layout.remove(&[LayoutName::Shared, LayoutName::Packed, LayoutName::Std140])
    };
    for id in module.interface() {
        let is_std140 = module.layout_sites(id).0 == Site::UniformBlock
            && module.block_layout(id).packing == Packing::Std140;
        let layout = &mut module[id].qualifiers.layout;
        strip(layout);
        if is_std140 {
            layout.0.push(LayoutItem::new(LayoutName::Std140, None));
        }
    }
    module.globals.retain_mut(|global| {
        let Global::Layout(Storage::Uniform, layout, _) = global else {
            return true;
        };
        strip(layout);
        !layout.0.is_empty()
    });
}

fn hand_over(module: &mut Module, artifacts: &mut Artifacts, id: VariableId) {
    let (site, _) = module.layout_sites(id);
    let layout = module[id].qualifiers.layout.clone();
    let name = outer_name(module, id).to_string();
    let number = |item| layout.value(item).unwrap_or(0) as u32;
    let mut dropped = Vec::new();
    if module.loses(&layout, LayoutName::Location, site) {
        let (location, index) = (number(LayoutName::Location), number(LayoutName::Index));
        dropped.extend([LayoutName::Location, LayoutName::Index]);
        match (module[id].storage, module.target.stage) {
            (Storage::Uniform, _) => {
                for uniform in reflect::flatten(&module.types, &module[id], true) {
                    artifacts
                        .duties
                        .push(Duty::LookUpUniform { name: uniform.name });
                }
            }
            (_, Stage::Vertex) => artifacts.duties.push(Duty::BindAttribute {
                name: name.clone(),
                location,
            }),
            _ => artifacts.duties.push(Duty::BindOutput {
                name: name.clone(),
                location,
                index,
            }),
        }
    } else if number(LayoutName::Index) == 0 && module.loses(&layout, LayoutName::Index, site) {
        dropped.push(LayoutName::Index);
    }
    if module.loses(&layout, LayoutName::Binding, site) {
        dropped.push(LayoutName::Binding);
        if site == Site::UniformBlock {
            let binding = number(LayoutName::Binding);
            artifacts.duties.push(Duty::BindBlock { name, binding });
        } else {
            for sampler in reflect::flatten(&module.types, &module[id], true) {
                let (name, unit) = (sampler.name, sampler.binding.unwrap_or(0));
                artifacts.duties.push(Duty::SetUnit { name, unit });
            }
        }
    }
    module[id].qualifiers.layout.remove(&dropped);
}
