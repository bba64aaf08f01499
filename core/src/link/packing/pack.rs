//! Makes a [`Plan`] for packing the varyings, and applies it. It is legal for any varying without a
//! [`PackBlocker`].
//!
//! ```text
//! out vec2 uv; out float fog;         out vec3 uv_fog;
//! uv = a; fog = b;              =>    uv_fog = vec3(a, b);
//! ```
//!
//! In the producer, the old outputs become private variables. They are copied to the new outputs
//! before each `EmitVertex` or return from `main`. In the consumer, each load is replaced in place,
//! so that it keeps its vertex index.

use std::rc::Rc;

use super::diagram::{self, Named};
use super::limit;
use super::plan::{Plan, Slot, sole_owner};
use crate::arena::{Map, SparseTable, Table};
use crate::ir::{Builder, Global, Lane, Mask, Module, Swizzle, Value, Variable, VariableId};
use crate::language::{Layout, LayoutItem, LayoutName, Math, Name, Qualifiers, Scalar, Type};
use crate::link::interface::{
    Access, Component, ModuleId, PackBlocker, Port, Traits, Varying, block_name, edit,
    is_per_vertex,
};
use crate::link::{Link, Linker};

pub fn run(linker: &mut Linker, link: &Link) {
    let mut varyings = Rc::unwrap_or_clone(link.take_varyings(linker.modules));
    if let Some(pack_blocker) = blocker_of_all(linker, link, &varyings) {
        for varying in &mut varyings {
            varying.pack_blocker.get_or_insert(pack_blocker);
        }
    }
    let plan = Plan::new(&mut varyings, link.rules);
    let names = apply(linker, link, &varyings, &plan);
    let warning = limit::check(linker.modules, link, &varyings, &plan);
    linker.linked.warnings.extend(warning);
    if link.is_reported {
        let diagram = diagram::describe(link, &varyings, &plan, &names);
        linker.linked.interfaces.push(diagram);
    }
}

/// The reason, if there is one, to pack nothing.
pub fn blocker_of_all(linker: &Linker, link: &Link, varyings: &[Varying]) -> Option<PackBlocker> {
    if !linker.settings.pack {
        return Some(PackBlocker::NoPacking);
    }
    let stores = varyings.iter().map(|varying| varying.leaves.len()).sum();
    let has_room = |&id: &ModuleId| edit::can_add_at_emit_points(&linker.modules[id], stores);
    (!link.boundary.producers.iter().all(has_room)).then_some(PackBlocker::TooManyEmitPoints)
}

fn apply(linker: &mut Linker, link: &Link, varyings: &[Varying], plan: &Plan) -> Named {
    let name = |slot| slot_name(linker, link, varyings, slot);
    let slots: Vec<Name> = plan.slots.iter().map(name).collect();
    for (side, id) in link.boundary.modules().enumerate() {
        let packed = (0..varyings.len()).filter(|&position| plan.is_packed[position]);
        let old: Vec<_> = packed
            .filter_map(|position| Some((varyings[position].port(id)?.variable, position)))
            .collect();
        if old.is_empty() {
            continue;
        }
        let module = linker.edit(id);
        let (mut new, mut declarations) = (Vec::new(), Declarations::default());
        for (slot, name) in plan.slots.iter().zip(&slots) {
            let mut components = slot.components.iter();
            let model = components.find_map(|component| varyings[component.varying].port(id));
            let (ty, traits) = (Type::vector(slot.scalar, slot.width), slot.class.0[side]);
            new.push(model.map(|model| declarations.add(module, model.variable, name, ty, traits)));
        }
        declarations.list(module);
        let packing = Packing {
            id,
            varyings,
            slots: &plan.slots,
            variables: new,
        };
        let replaced: Vec<VariableId> = old.iter().map(|&(variable, _)| variable).collect();
        if link.boundary.producers.contains(&id) {
            edit::make_private(module, &replaced);
            packing.copy_out(module);
        } else {
            packing.read_in(module, &old);
            edit::undeclare(module, &replaced);
        }
    }
    let mut renamed = Map::default();
    for varying in plan.unpacked(varyings) {
        if linker.settings.minify && can_rename(linker, varying) {
            let name = linker.names.shortest(link);
            varying
                .ports()
                .for_each(|port| linker.modules[port.module][port.variable].name = name.clone());
            renamed.insert(varying.name.clone(), name);
        } else if varying.is_partly_dead()
            && !varying.is_exposed
            && let Some(name) = rename_partly_written(linker, link, varying)
        {
            renamed.insert(varying.name.clone(), name);
        }
    }
    Named { slots, renamed }
}

fn slot_name(linker: &mut Linker, link: &Link, varyings: &[Varying], slot: &Slot) -> Name {
    // Transform feedback may ask for a varying by its name, so only one that is unchanged keeps it.
    // What is left of `state` is called `state_xy`.
    if let Some(owner) = sole_owner(varyings, &slot.components)
        && varyings[owner].leaves[0].path.is_empty()
        && !linker.settings.minify
    {
        let (name, leaf) = (&varyings[owner].name, &varyings[owner].leaves[0]);
        let lanes = Vec::from_iter(slot.components.iter().map(|component| component.lane));
        let swizzle = Swizzle::new(&lanes);
        if swizzle.is_identity(leaf.width) && slot.scalar == leaf.scalar {
            return name.clone();
        }
        return linker
            .names
            .joined(link, &[name, &swizzle.letters()], "packed");
    }

    let name = |component: &Component| component.leaf(varyings).name.as_str();
    let mut parts: Vec<&str> = slot.components.iter().map(name).collect();
    parts.dedup();
    linker.names.joined(link, &parts, "packed")
}

/// The dead components of a varying are no longer written, so its name must not answer transform
/// feedback any more. In a block, those names are the members'. Returns the new name.
fn rename_partly_written(linker: &mut Linker, link: &Link, varying: &Varying) -> Option<Name> {
    let mut names = Map::default();
    for port in varying.ports() {
        let module = &mut linker.modules[port.module];
        let mut rename = |old: &Name| {
            let new = || linker.names.joined(link, &[old, "part"], "partial");
            names.get_or_insert_with(old.clone(), new).clone()
        };
        match module.types.innermost(module[port.variable].ty) {
            Type::Struct(id) if module.types.structs[id].is_block => {
                for member in &mut module.types.structs[id].fields {
                    member.name = rename(&member.name);
                }
            }
            _ => module[port.variable].name = rename(&varying.name),
        }
    }
    names.get(&varying.name).cloned()
}

fn can_rename(linker: &Linker, varying: &Varying) -> bool {
    let is_block = |port: &Port| block_name(&linker.modules[port.module], port.variable).is_some();
    varying.name.len() > 1
        && !varying.is_exposed
        && varying.pack_blocker != Some(PackBlocker::Location)
        && !varying.ports().any(is_block)
}

/// New varyings, keyed by the old varying before which each is to be declared.
#[derive(Default)]
pub struct Declarations(SparseTable<VariableId, Vec<VariableId>>);

impl Declarations {
    pub fn add(
        &mut self,
        module: &mut Module,
        model: VariableId,
        name: &Name,
        ty: Type,
        traits: Traits,
    ) -> VariableId {
        let variable = modelled_on(module, model, name, ty, traits);
        self.0[model].push(variable);
        variable
    }

    /// Inserts the new varyings into the module's list of declarations.
    pub fn list(self, module: &mut Module) {
        for global in std::mem::take(&mut module.globals) {
            if let Global::Variable(model) = global {
                let new = self.0[model].iter().copied();
                module.globals.extend(new.map(Global::Variable));
            }
            module.globals.push(global);
        }
    }
}

/// Creates a varying with the same direction, keyword (such as `varying` or `out`) and number of
/// vertices as `model`.
fn modelled_on(
    module: &mut Module,
    model: VariableId,
    name: &Name,
    mut ty: Type,
    traits: Traits,
) -> VariableId {
    if let (true, Type::Array(array)) = (is_per_vertex(module, model), module[model].ty) {
        let vertices = module.types.arrays[array].length.clone();
        ty = module.types.array(ty, vertices);
    }
    let item = |stream| LayoutItem::new(LayoutName::Stream, Some(stream));
    module.variables.push(Variable {
        qualifiers: Qualifiers {
            precision: traits.precision,
            interpolation: traits.interpolation,
            sampling: traits.sampling,
            invariant: traits.invariant,
            precise: traits.precise,
            layout: Layout(Vec::from_iter(traits.stream.map(item))),
            keyword: module[model].qualifiers.keyword,
            ..Qualifiers::default()
        },
        span: module[model].span,
        ..Variable::new(name.clone(), ty, module[model].storage, traits.precision)
    })
}

/// The new slots in one module.
struct Packing<'a> {
    id: ModuleId,
    varyings: &'a [Varying],
    slots: &'a [Slot],
    /// The variable of each slot. It is `None` if this module declares none of the varyings in the
    /// slot.
    variables: Vec<Option<VariableId>>,
}

impl Packing<'_> {
    fn copy_out(&self, module: &mut Module) {
        edit::before_emit_points(module, &mut |builder| {
            for (slot, &variable) in self.slots.iter().zip(&self.variables) {
                if let Some(variable) = variable {
                    self.store_slot(builder, slot, variable);
                }
            }
        });
    }

    fn store_slot(&self, builder: &mut Builder, slot: &Slot, variable: VariableId) {
        let (mut mask, mut lanes, mut position) = (Mask::NONE, Vec::new(), 0);
        for run in slot.components.chunk_by(Component::is_in_leaf_of) {
            if let Some(port) = self.varyings[run[0].varying].port(self.id) {
                let path = &run[0].leaf(self.varyings).path;
                let old = edit::load(builder, port.variable, None, path);
                let cast = reinterpret(builder, old, slot.scalar);
                for (lane, component) in (position..).zip(run) {
                    mask |= Mask::lane(lane);
                    lanes.push(builder.lane(cast, component.lane));
                }
            }
            position += run.len() as u8;
        }
        let place = builder.place_of(variable);
        let value = builder.gather(slot.scalar, &lanes);
        builder.store_masked(place, mask, value);
    }

    /// Replaces the loads of the old inputs. `old` lists each with the index of its varying.
    fn read_in(&self, module: &mut Module, old: &[(VariableId, usize)]) {
        let mut positions = Map::default();
        for (slot, &variable) in self.slots.iter().zip(&self.variables) {
            for (position, &component) in slot.components.iter().enumerate() {
                positions.insert(component, (variable, position as u8));
            }
        }
        let mut sources = Table::default();
        for &(variable, position) in old {
            sources[variable] = Some(position);
        }
        let lane = |builder: &mut Builder, access: &Access, component: Component| {
            let Some(&(Some(variable), position)) = positions.get(&component) else {
                return Lane::Unused;
            };
            let packed = edit::load(builder, variable, access.vertex, &[]);
            let cast = reinterpret(builder, packed, component.leaf(self.varyings).scalar);
            builder.lane(cast, position)
        };
        edit::replace_loads(module, self.varyings, &sources, &lane);
    }
}

/// Casts a value to another scalar type, keeping its bits.
fn reinterpret(builder: &mut Builder, value: Value, to: Scalar) -> Value {
    let precision = builder[value].precision;
    let cast = match (builder.scalar(value), to) {
        (Scalar::Float, Scalar::Int) => Math::FloatBitsToInt,
        (Scalar::Float, Scalar::Uint) => Math::FloatBitsToUint,
        (Scalar::Int, Scalar::Float) => Math::IntBitsToFloat,
        (Scalar::Uint, Scalar::Float) => Math::UintBitsToFloat,
        _ => return builder.convert(value, to, precision),
    };
    builder.math(cast, &[value], precision)
}
