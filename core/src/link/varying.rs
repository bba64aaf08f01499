//! The varyings between two stages, matched up and taken apart into scalars and vectors.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::access::{Usage, is_per_patch, value_type};
use super::rows::Rectangle;
use super::{Boundary, ModuleId, Modules};
use crate::ir::{Global, Mask, Module, VariableId};
use crate::language::{
    Interpolation, Name, Precision, Qualifiers, Sampling, Scalar, Stage, Storage, Type, Types,
};

/// A varying with more components fits no driver, and is not taken apart.
const MAX_COMPONENTS: usize = 1024;

/// Why a varying stays as it is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Keep,
    Feedback,
    Location,
    TessControlOutput,
    Wide,
    Size,
    Outcomes,
    InterpolateAt,
    DynamicIndex,
    WholeArray,
    TextureCoordinate,
    Rows,
    NoPacking,
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Hold::Keep => "named in `keep`",
            Hold::Feedback => "captured by transform feedback",
            Hold::Location => "explicit location",
            Hold::TessControlOutput => "tessellation control output",
            Hold::Wide => "64-bit components",
            Hold::Size => "length too large, or known only to the driver",
            Hold::Outcomes => "declared differently under an open condition",
            Hold::InterpolateAt => "operand of `interpolateAt`",
            Hold::DynamicIndex => "indexed at run time",
            Hold::WholeArray => "used as a whole array",
            Hold::TextureCoordinate => "texture coordinate in ES 1.00",
            Hold::Rows => "packing would take more rows under ES 1.00's algorithm",
            Hold::NoPacking => "packing is off",
        })
    }
}

/// What one stage says about a varying, and must say about all that share its slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    /// `None` for smooth, written or not.
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub invariant: bool,
    pub precise: bool,
    pub precision: Precision,
    pub stream: Option<i64>,
}

impl Traits {
    /// The traits of something declared with `qualifiers` inside something that has these.
    pub fn with(self, qualifiers: &Qualifiers) -> Traits {
        let interpolation = qualifiers.interpolation.or(self.interpolation);
        Traits {
            interpolation: interpolation.filter(|&kind| kind != Interpolation::Smooth),
            sampling: qualifiers.sampling.or(self.sampling),
            invariant: self.invariant || qualifiers.invariant,
            precise: self.precise || qualifiers.precise,
            precision: qualifiers.precision,
            stream: qualifiers.layout.value("stream").or(self.stream),
        }
    }

    pub fn is_flat(self) -> bool {
        self.interpolation == Some(Interpolation::Flat)
    }

    pub fn has_full_precision(self) -> bool {
        matches!(self.precision, Precision::None | Precision::High)
    }
}

/// The traits in each module of a boundary, in the order of [`Boundary::modules`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class(pub Vec<Traits>);

impl Class {
    pub fn all(&self, test: fn(Traits) -> bool) -> bool {
        self.0.iter().all(|&traits| test(traits))
    }

    /// The traits that decide how the varying is interpolated.
    pub fn consumer(&self) -> Traits {
        self.0[self.0.len() - 1]
    }
}

/// A scalar or a vector inside a varying: what takes one slot if nothing packs it.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// As the author would write it: `light.color[1]`.
    pub name: String,
    /// The fields, elements and column that lead to it.
    pub path: Vec<u32>,
    /// How many components come before it.
    pub offset: usize,
    pub scalar: Scalar,
    pub width: u8,
    pub class: Class,
    pub live: Mask,
}

impl Leaf {
    /// The name of some of its components.
    pub fn name_of(&self, lanes: Mask) -> String {
        if lanes.count() == self.width {
            return self.name.clone();
        }
        format!("{}.{}", self.name, lanes.swizzle().letters())
    }
}

/// One module's declaration of a varying.
#[derive(Clone, Debug)]
pub struct Port {
    pub module: ModuleId,
    pub variable: VariableId,
    /// Only a [`survey`] fills this in.
    pub usage: Usage,
}

#[derive(Clone, Debug, Default)]
pub struct Varying {
    /// The name of the variable, or of the block.
    pub name: Name,
    pub outputs: Vec<Port>,
    pub inputs: Vec<Port>,
    /// Empty if the varying cannot be taken apart.
    pub leaves: Vec<Leaf>,
    /// Its shapes under the packing algorithm of ES 1.00.
    pub rectangles: Vec<Rectangle>,
    pub hold: Option<Hold>,
    /// Something other than a matching input may see it, so all of it is live.
    pub is_exposed: bool,
}

impl Varying {
    pub fn ports(&self) -> impl Iterator<Item = &Port> {
        self.outputs.iter().chain(&self.inputs)
    }

    pub fn port(&self, module: ModuleId) -> Option<&Port> {
        self.ports().find(|port| port.module == module)
    }

    pub fn is_live(&self) -> bool {
        self.is_exposed || self.inputs.iter().any(|port| port.usage.is_used())
    }

    /// What it takes on a driver that does not pack.
    pub fn slots(&self) -> usize {
        self.rectangles
            .iter()
            .map(|rectangle| rectangle.height)
            .sum()
    }

    /// The position of the leaf that has a component, and the component's lane in it.
    pub fn locate(&self, component: usize) -> (usize, u8) {
        let leaf = self.leaves.partition_point(|leaf| leaf.offset <= component) - 1;
        (leaf, (component - self.leaves[leaf].offset) as u8)
    }
}

/// The inputs or outputs that the author declared.
pub fn declared(module: &Module, storage: Storage) -> Vec<VariableId> {
    let mut variables = Vec::new();
    for global in &module.globals {
        if let Global::Variable(id) = *global
            && module[id].storage == storage
            && !module[id].is_builtin
        {
            variables.push(id);
        }
    }
    variables
}

/// The name of the block that a variable is an instance of.
pub fn block_name(module: &Module, variable: VariableId) -> Option<&Name> {
    match module.types.innermost(module[variable].ty) {
        Type::Struct(id) if module.types.structs[id].is_block => {
            Some(&module.types.structs[id].name)
        }
        _ => None,
    }
}

/// The name by which other stages and the host know a variable.
pub fn outer_name(module: &Module, variable: VariableId) -> &Name {
    block_name(module, variable).unwrap_or(&module[variable].name)
}

/// The names that a declaration brings into the global scope.
pub fn global_names(module: &Module, variable: VariableId) -> Vec<Name> {
    if !module[variable].name.is_empty() {
        return vec![module[variable].name.clone()];
    }
    let members = module.types.fields(module[variable].ty);
    members.iter().map(|member| member.name.clone()).collect()
}

/// Whether the layout of a variable, or of one of its members, has an item.
pub fn has_layout(module: &Module, variable: VariableId, item: &str) -> bool {
    let members = module
        .types
        .fields(module.types.innermost(module[variable].ty));
    module[variable].qualifiers.layout.has(item)
        || members
            .iter()
            .any(|member| member.qualifiers.layout.has(item))
}

/// What makes an output and an input the same varying.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Name(Name),
    Block(Name),
    Location {
        location: i64,
        component: i64,
        patch: bool,
    },
}

fn name_key(module: &Module, variable: VariableId) -> Key {
    match block_name(module, variable) {
        Some(block) => Key::Block(block.clone()),
        None => Key::Name(module[variable].name.clone()),
    }
}

fn location_key(module: &Module, variable: VariableId) -> Option<Key> {
    let layout = &module[variable].qualifiers.layout;
    Some(Key::Location {
        location: layout.value("location")?,
        component: layout.value("component").unwrap_or(0),
        patch: is_per_patch(module, variable),
    })
}

/// Pairs outputs with inputs, by location where both have one and otherwise by name. A varying may
/// lack either.
pub fn matched(modules: &Modules, boundary: &Boundary) -> Vec<Varying> {
    let ports = |side: &[ModuleId], storage| {
        let mut ports = Vec::new();
        for &module in side {
            for variable in declared(&modules[module], storage) {
                ports.push(Port {
                    module,
                    variable,
                    usage: Usage::default(),
                });
            }
        }
        ports
    };
    let outputs = ports(&boundary.producers, Storage::Output);
    let inputs = ports(&boundary.consumers, Storage::Input);
    let has_location = |port: &&Port| location_key(&modules[port.module], port.variable).is_some();
    let mut unlocated = HashSet::new();
    if outputs
        .iter()
        .chain(&inputs)
        .any(|port| has_location(&port))
    {
        let ports = outputs
            .iter()
            .chain(&inputs)
            .filter(|port| !has_location(port));
        unlocated.extend(ports.map(|port| name_key(&modules[port.module], port.variable)));
    }

    let mut varyings = Vec::<Varying>::with_capacity(outputs.len());
    let mut positions = HashMap::with_capacity(outputs.len() + inputs.len());
    for port in outputs.into_iter().chain(inputs) {
        let (module, variable) = (&modules[port.module], port.variable);
        let name = name_key(module, variable);
        let key = location_key(module, variable)
            .filter(|_| !unlocated.contains(&name))
            .unwrap_or(name);
        let position = *positions.entry(key).or_insert(varyings.len());
        if position == varyings.len() {
            let name = outer_name(module, variable).clone();
            varyings.push(Varying {
                name,
                ..Varying::default()
            });
        }
        match module[variable].storage {
            Storage::Output => varyings[position].outputs.push(port),
            _ => varyings[position].inputs.push(port),
        }
    }
    varyings
}

/// The varyings of a boundary with their leaves, live components and holds.
pub fn survey(modules: &Modules, boundary: &Boundary) -> Vec<Varying> {
    let mut varyings = as_declared(modules, boundary);
    for varying in &mut varyings {
        for port in varying.outputs.iter_mut().chain(&mut varying.inputs) {
            port.usage = modules.usage(port.module, port.variable).clone();
        }
        let by_shape = take_apart(modules, boundary, varying).err();
        let by_use = varying.ports().find_map(|port| port.usage.hold);
        varying.hold = varying.hold.or(by_shape).or(by_use);
        mark_live(varying);
    }
    varyings
}

/// The varyings of a boundary with their rectangles, and with the holds that they are declared with.
pub fn as_declared(modules: &Modules, boundary: &Boundary) -> Vec<Varying> {
    let mut varyings = matched(modules, boundary);
    let is_located = |port: &Port| has_layout(&modules[port.module], port.variable, "location");
    let is_used = |port: &Port| modules.usage(port.module, port.variable).is_used();
    // Such an input reads whatever lies at its location.
    let has_loose_input = varyings.iter().any(|varying| {
        varying.outputs.is_empty()
            && varying
                .inputs
                .iter()
                .any(|port| is_located(port) && is_used(port))
    });
    for varying in &mut varyings {
        varying.is_exposed = has_loose_input && varying.outputs.iter().any(is_located);
        for port in varying.outputs.iter().chain(&varying.inputs) {
            let hold = declared_hold(&modules[port.module], port.variable);
            varying.is_exposed |= matches!(hold, Some(Hold::Keep | Hold::Feedback));
            varying.hold = varying.hold.or(hold);
        }
        let first = varying
            .ports()
            .next()
            .expect("a varying is declared somewhere");
        let module = &modules[first.module];
        varying.rectangles = Rectangle::all_of(&module.types, value_type(module, first.variable));
    }
    varyings
}

fn declared_hold(module: &Module, variable: VariableId) -> Option<Hold> {
    let is_wide = |ty: Type| ty.scalar().is_some_and(Scalar::is_64_bit);
    let has = |item| has_layout(module, variable, item);
    if module[variable].keep {
        Some(Hold::Keep)
    } else if has("xfb_offset") || has("xfb_buffer") || has("xfb_stride") {
        Some(Hold::Feedback)
    } else if has("location") {
        Some(Hold::Location)
    } else if module.target.stage == Stage::TessControl
        && module[variable].storage == Storage::Output
    {
        Some(Hold::TessControlOutput)
    } else {
        module
            .types
            .contains(module[variable].ty, &is_wide)
            .then_some(Hold::Wide)
    }
}

/// Finds the leaves, each with the traits that it has in every module.
fn take_apart(modules: &Modules, boundary: &Boundary, varying: &mut Varying) -> Result<(), Hold> {
    let mut leaves: Vec<Leaf> = Vec::new();
    for id in boundary.modules() {
        // A module that lacks the varying takes the word of another on its side.
        let side = if boundary.producers.contains(&id) {
            &varying.outputs
        } else {
            &varying.inputs
        };
        let port = varying.port(id).or(side.first()).or(varying.ports().next());
        let port = port.expect("a varying is declared somewhere");
        let (module, variable) = (&modules[port.module], port.variable);
        let own = leaves_of(module, variable).ok_or(Hold::Size)?;
        if leaves.is_empty() {
            leaves = own;
            continue;
        }
        let is_alike =
            |(a, b): (&Leaf, &Leaf)| (&a.path, a.scalar, a.width) == (&b.path, b.scalar, b.width);
        if own.len() != leaves.len() || !own.iter().zip(&leaves).all(is_alike) {
            return Err(Hold::Outcomes);
        }
        for (leaf, own) in leaves.iter_mut().zip(own) {
            leaf.class.0.extend(own.class.0);
        }
    }
    varying.leaves = leaves;
    Ok(())
}

fn leaves_of(module: &Module, variable: VariableId) -> Option<Vec<Leaf>> {
    let ty = value_type(module, variable);
    module
        .types
        .components(ty)
        .filter(|&count| count <= MAX_COMPONENTS)?;
    let mut leaves = Vec::new();
    let traits = Traits::default().with(&module[variable].qualifiers);
    add_leaves(
        &module.types,
        ty,
        &module[variable].name,
        &mut Vec::new(),
        traits,
        &mut leaves,
    );
    Some(leaves)
}

fn add_leaves(
    types: &Types,
    ty: Type,
    name: &str,
    path: &mut Vec<u32>,
    traits: Traits,
    leaves: &mut Vec<Leaf>,
) {
    if let (Some(width), Some(scalar)) = (ty.width(), ty.scalar()) {
        return leaves.push(Leaf {
            name: name.trim_start_matches('.').to_owned(),
            path: path.clone(),
            offset: leaves
                .last()
                .map_or(0, |last| last.offset + last.width as usize),
            scalar,
            width,
            class: Class(vec![traits]),
            live: Mask::NONE,
        });
    }
    for index in 0..types.part_count(ty).unwrap_or(0) {
        let (name, traits) = match types.fields(ty).get(index as usize) {
            Some(field) => (
                format!("{name}.{}", field.name),
                traits.with(&field.qualifiers),
            ),
            None => (format!("{name}[{index}]"), traits),
        };
        path.push(index);
        add_leaves(types, types.part(ty, index), &name, path, traits, leaves);
        path.pop();
    }
}

fn mark_live(varying: &mut Varying) {
    for leaf in &mut varying.leaves {
        let whole = Mask::first(leaf.width);
        if varying.is_exposed {
            leaf.live = whole;
        }
        let mut reads = varying.inputs.iter().flat_map(|port| &port.usage.reads);
        while leaf.live != whole
            && let Some(read) = reads.next()
        {
            for component in
                read.start.max(leaf.offset)..read.end.min(leaf.offset + leaf.width as usize)
            {
                leaf.live |= Mask::lane((component - leaf.offset) as u8);
            }
        }
    }
}
