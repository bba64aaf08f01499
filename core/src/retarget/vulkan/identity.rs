//! Names the blocks of all stages so that OpenGL matches them as Vulkan does.
//!
//! Vulkan knows a block by its set and binding, and each stage may declare only the members that it
//! needs. OpenGL knows a block by its name, and all stages must declare it alike. So blocks with one
//! binding get one name and the members of all, and blocks with different bindings get different names:
//!
//! ```text
//! vertex:    layout(binding = 0) uniform Params { mat4 place; };               Params { place, haze }
//! fragment:  layout(binding = 0) uniform Frame { mat4 place; vec4 haze; };  => Params { place, haze }
//! fragment:  layout(binding = 1) uniform Params { vec4 paint; };               Params_2 { paint }
//! ```
//!
//! Two stages may also read the same bytes as different types. Those stay two blocks on one binding.
//!
//! A block gets one name for all configurations, but members only from the modules that it can meet.

use super::FreshNames;
use super::imports::Imports;
use super::meetings::Meetings;
use super::members::{Declaration, Merged};
use crate::ir::{Module, VariableId};
use crate::language::{LayoutName, Name, Storage, Type};
use crate::link::{Boundary, ModuleId, Modules, outer_name};
use crate::reflect::member_prefix;
use crate::retarget::declarations::fresh::lasting_names;

/// One block of OpenGL. It has a part for each set of modules that must declare it alike.
struct Group(Vec<Merged>);

/// A name that a module gives to something that other stages can see.
type Claim = (Name, ModuleId);

pub fn run(modules: &mut Modules, meetings: &[Boundary]) {
    let meetings = Meetings::new(meetings);
    let mut groups: Vec<Group> = Vec::new();
    for view in views(modules) {
        let mut candidates = groups.iter().enumerate();
        match candidates.find_map(|(at, it)| Some((at, it.joined(modules, &meetings, &view)?))) {
            Some((at, joined)) => groups[at] = joined,
            None => groups.push(Group::unmerged(modules, &view)),
        }
    }

    let (mut names, imports) = (FreshNames::new(modules), Imports::begin(modules));
    let (mut blocks, mut uniforms) = (Vec::new(), plain_uniforms(modules));
    for group in groups {
        let is_claimed = |claims: &[Claim], name: &Name| {
            let meets = |other| {
                group
                    .declarations()
                    .any(|it| meetings.meet(it.module, other))
            };
            claims
                .iter()
                .any(|claim| claim.0 == *name && meets(claim.1))
        };
        let mut members = group.0.iter().flat_map(|part| &part.members);
        let clashes = members.any(|member| is_claimed(&uniforms, &member.field.name));
        let has_instance = clashes || group.needs_instance_name(modules);
        let gains_instance =
            |it: Declaration| has_instance && modules[it.module][it.block].name.is_empty();
        // In a target without blocks, one with an instance name becomes a uniform of the block's name.
        let is_free = |name: &Name| {
            !(is_claimed(&blocks, name)
                || group.declarations().any(gains_instance) && is_claimed(&uniforms, name)
                || group
                    .declarations()
                    .any(|it| is_taken(modules, it, name, &blocks)))
        };
        let first = name_of(modules, group.0[0].declarations[0]);
        let name = if is_free(first) {
            first.clone()
        } else {
            names.like(first)
        };
        for part in &group.0 {
            for &declaration in &part.declarations {
                let ((module, artifacts), block) =
                    (modules.edit(declaration.module), declaration.block);
                let old_names = member_names(module, declaration);
                if has_instance && module[block].name.is_empty() {
                    module[block].name = names.of(&format!("{name}.instance"));
                }
                module.types.structs[declaration.definition].name = name.clone();
                part.declare(module, declaration);
                let renamed = renamed(old_names, &member_names(module, declaration));
                artifacts.usual.aliases.extend(renamed);
                blocks.push((name.clone(), declaration.module));
                if !has_instance {
                    let members = module.global_names(block).into_iter();
                    uniforms.extend(members.map(|name| (name, declaration.module)));
                }
            }
        }
    }
    imports.rename_clashes(modules, &mut names);
}

/// The offset of each member, and the name that GL gives it. For an array of blocks it lacks the index.
fn member_names(module: &Module, declaration: Declaration) -> Vec<(u64, String)> {
    let block = declaration.block;
    let prefix = member_prefix(outer_name(module, block), !module[block].name.is_empty());
    let members = declaration.members(module).into_iter();
    Vec::from_iter(members.map(|it| (it.placed.offset, format!("{prefix}{}", it.field.name))))
}

/// The old and the new name of each member whose name has changed.
fn renamed(old: Vec<(u64, String)>, new: &[(u64, String)]) -> Vec<(String, String)> {
    let pair = |(offset, old): (u64, String)| {
        let (_, new) = new.iter().find(|it| it.0 == offset && it.1 != old)?;
        Some((old, new.clone()))
    };
    old.into_iter().filter_map(pair).collect()
}

/// A view is a block of one stage's source: its declaration in each specialization that has it.
fn views(modules: &Modules) -> Vec<Vec<Declaration>> {
    let mut ids = Vec::from_iter(modules.handles());
    crate::sort::sort_by_key(&mut ids, |&id| modules[id].target.stage);
    let identity = |it: Declaration| {
        let module = &modules[it.module];
        (
            module.target.stage,
            module[it.block].storage,
            name_of(modules, it),
        )
    };
    let mut views: Vec<Vec<Declaration>> = Vec::new();
    for module in ids {
        for block in modules[module].interface() {
            if let Type::Struct(definition) =
                modules[module].types.innermost(modules[module][block].ty)
                && key(&modules[module], block).is_some()
            {
                let new = Declaration {
                    module,
                    block,
                    definition,
                };
                match views
                    .iter_mut()
                    .find(|view| identity(view[0]) == identity(new))
                {
                    Some(view) => view.push(new),
                    None => views.push(vec![new]),
                }
            }
        }
    }
    views
}

/// What the declarations of one block have in common: storage, set, binding and array dimensions.
fn key(module: &Module, block: VariableId) -> Option<(Storage, i64, i64, String)> {
    let (variable, layout) = (&module[block], &module[block].qualifiers.layout);
    module.types.block(variable.ty)?;
    Some((
        variable.storage,
        layout.value(LayoutName::Set).unwrap_or(0),
        layout.value(LayoutName::Binding)?,
        module.types.dimensions(variable.ty),
    ))
}

fn name_of(modules: &Modules, declaration: Declaration) -> &Name {
    outer_name(&modules[declaration.module], declaration.block)
}

fn plain_uniforms(modules: &Modules) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (id, module) in modules.iter() {
        for variable in module.interface().into_iter().map(|it| &module[it]) {
            if variable.storage == Storage::Uniform && module.types.block(variable.ty).is_none() {
                claims.push((variable.name.clone(), id));
            }
        }
    }
    claims
}

/// Whether a block cannot change to this name, as its module uses it for something else. Another
/// block that is yet to be named does not count, because that one will give way.
fn is_taken(modules: &Modules, declaration: Declaration, name: &Name, named: &[Claim]) -> bool {
    let module = &modules[declaration.module];
    let gives_way = |id: VariableId| key(module, id).is_some() && outer_name(module, id) == name;
    name_of(modules, declaration) != name
        && lasting_names(module).contains(name)
        && (named.contains(&(name.clone(), declaration.module))
            || !module.interface().into_iter().any(gives_way))
}

/// Whether the members depend on the configuration, for declarations in the order of their stages.
fn varies(modules: &Modules, declarations: &[Declaration]) -> bool {
    let outline = |declaration: Declaration| {
        let module = &modules[declaration.module];
        let members = declaration.members(module).into_iter();
        Vec::from_iter(members.map(|it| {
            (
                it.field.name,
                module.types.name(it.field.ty),
                it.placed.offset,
            )
        }))
    };
    let stage = |it: Declaration| modules[it.module].target.stage;
    let differ = |a, b| stage(a) == stage(b) && outline(a) != outline(b);
    declarations.windows(2).any(|pair| differ(pair[0], pair[1]))
}

impl Group {
    fn unmerged(modules: &Modules, declarations: &[Declaration]) -> Group {
        Group(Vec::from_iter(
            declarations.iter().map(|&it| Merged::single(modules, it)),
        ))
    }

    fn declarations(&self) -> impl Iterator<Item = Declaration> {
        self.0.iter().flat_map(|part| &part.declarations).copied()
    }

    /// The group together with a view, if that is the same block wherever they meet.
    fn joined(
        &self,
        modules: &Modules,
        meetings: &Meetings,
        view: &[Declaration],
    ) -> Option<Group> {
        let stage = |it: &Declaration| modules[it.module].target.stage;
        let key = |it: &Declaration| key(&modules[it.module], it.block);
        let mut all = Vec::from_iter(self.declarations());
        let mut pairs = Vec::from_iter(all.iter().flat_map(|a| view.iter().map(move |b| (a, b))));
        // One stage may declare several views of a binding. They stay apart, as a name is declared once.
        let is_in_stage = pairs.iter().any(|(a, b)| stage(a) == stage(b));
        pairs.retain(|(a, b)| meetings.meet(a.module, b.module));
        if is_in_stage || pairs.is_empty() || pairs.iter().any(|(a, b)| key(a) != key(b)) {
            return None;
        }
        all.extend(view);
        crate::sort::sort_by_key(&mut all, stage);
        let mut parts = connected(meetings, &all);
        for part in &mut parts {
            crate::sort::sort_by_key(part, stage);
        }
        let parts = parts.into_iter().map(|part| Merged::new(modules, part));
        if let Some(parts) = parts.collect() {
            return Some(Group(parts));
        }
        // A block that macros change stays as it is written. Linking reports where it does not match.
        let has_one_name = all
            .iter()
            .all(|&it| name_of(modules, it) == name_of(modules, all[0]));
        (has_one_name && varies(modules, &all)).then(|| Group::unmerged(modules, &all))
    }

    /// In OpenGL either all stages have an instance name or none has. Without one the members are
    /// global, and a stage may use the name of a new member for something else.
    fn needs_instance_name(&self, modules: &Modules) -> bool {
        self.0.iter().any(|part| {
            part.declarations.iter().any(|it| {
                let module = &modules[it.module];
                let (old, taken) = (module.global_names(it.block), lasting_names(module));
                let is_taken = |name: &Name| taken.contains(name) && !old.contains(name);
                let mut members = part.members.iter();
                !module[it.block].name.is_empty()
                    || members.any(|member| is_taken(&member.field.name))
            })
        })
    }
}

/// Divides declarations into sets, so that any two whose modules meet are in the same set.
fn connected(meetings: &Meetings, declarations: &[Declaration]) -> Vec<Vec<Declaration>> {
    let (mut rest, mut sets) = (declarations.to_vec(), Vec::new());
    while !rest.is_empty() {
        let (mut set, mut next) = (vec![rest.remove(0)], 0);
        while let Some(&member) = set.get(next) {
            set.extend(rest.extract_if(.., |other| meetings.meet(member.module, other.module)));
            next += 1;
        }
        sets.push(set);
    }
    sets
}
