//! The variables of an invocation. Each is a tree of its fields, elements and components, with
//! scalars as leaves. Nodes are created on first use, so an unused part of a variable costs nothing.

use super::group::{self, GroupMemory};
use super::names;
use super::world::FAR;
use super::{Cell, Cells, Evaluated, Inconclusive, World};
use crate::api::Formula;
use crate::arena::{Arena, Handle, Table, handle};
use crate::ir::{Bits, Mask, Module, VariableId, fold};
use crate::language::{BuiltIn, Direction, Interpolation, Scalar, Shape, Stage, Storage, Type};

/// The evaluator supports only this many elements of an array, whether or not its length is known.
const MAX_PARTS: u32 = 1024;

/// Where the tessellator puts the three vertices of a triangle: each near one corner of the patch.
const TESSELLATED: [[f64; 3]; 3] = [
    [0.75, 0.125, 0.125],
    [0.125, 0.625, 0.25],
    [0.0625, 0.1875, 0.75],
];

handle! {
    /// A variable, or a part of one.
    Place
}

#[derive(Clone, Copy)]
struct Node {
    variable: VariableId,
    ty: Type,
    /// The node that contains it, and its index there.
    parent: Option<(Place, u32)>,
    /// The first child. The other children have the handles that follow it.
    first_part: Option<Place>,
    /// The value of a scalar, once it has been read or written.
    bits: Option<Bits>,
    is_written: bool,
}

pub struct Memory<'a> {
    module: &'a Module,
    pub world: &'a World,
    nodes: Arena<Place, Node>,
    /// The node of each variable. A parameter of an opaque type, such as a sampler, shares the node
    /// of its argument.
    roots: Table<VariableId, Option<Place>>,
    barriers_passed: usize,
}

impl<'a> Memory<'a> {
    pub fn new(module: &'a Module, world: &'a World) -> Self {
        Memory {
            module,
            world,
            nodes: Arena::default(),
            roots: Table::default(),
            barriers_passed: 0,
        }
    }

    pub fn alias(&mut self, param: VariableId, place: Place) {
        self.roots[param] = Some(place);
    }

    pub fn root(&mut self, variable: VariableId) -> Place {
        if let Some(place) = self.roots[variable] {
            return place;
        }
        let place = self.add(variable, self.module[variable].ty, None);
        self.roots[variable] = Some(place);
        place
    }

    /// Part `index` of `whole`, which has `count` parts if that is known.
    pub fn part(&mut self, whole: Place, index: u32, count: Option<u32>) -> Evaluated<Place> {
        let (types, Node { variable, ty, .. }) = (&self.module.types, self.nodes[whole]);
        let count = count.unwrap_or(u32::MAX);
        if index >= count {
            return Err(Inconclusive::OutOfRange);
        }
        if index >= MAX_PARTS {
            return Err(Inconclusive::Unsupported);
        }
        let first = self.nodes[whole].first_part.unwrap_or_else(|| {
            let first = self.add(variable, types.part(ty, 0), Some((whole, 0)));
            for next in 1..count.min(MAX_PARTS) {
                self.add(variable, types.part(ty, next), Some((whole, next)));
            }
            first
        });
        self.nodes[whole].first_part = Some(first);
        Ok(Place::from_index(first.index() + index as usize))
    }

    fn add(&mut self, variable: VariableId, ty: Type, parent: Option<(Place, u32)>) -> Place {
        self.nodes.push(Node {
            variable,
            ty,
            parent,
            first_part: None,
            bits: None,
            is_written: false,
        })
    }

    pub fn load(&mut self, place: Place) -> Evaluated<Vec<Bits>> {
        let mut loaded = Vec::new();
        self.each_scalar(place, &mut |memory, place, scalar| {
            let known = memory.nodes[place].bits;
            let bits = known.unwrap_or_else(|| memory.initial(place, scalar));
            memory.nodes[place].bits = Some(bits);
            loaded.push(bits);
        })?;
        Ok(loaded)
    }

    pub fn store(&mut self, place: Place, mask: Mask, bits: &[Bits]) -> Evaluated<()> {
        let (mut lanes, mut bits) = (0.., bits.iter().copied());
        self.each_scalar(place, &mut |memory, place, _| {
            if mask == Mask::ALL || lanes.next().is_some_and(|lane| mask.has(lane)) {
                let node = &mut memory.nodes[place];
                (node.bits, node.is_written) = (bits.next(), true);
            }
        })
    }

    fn each_scalar(
        &mut self,
        place: Place,
        visit: &mut impl FnMut(&mut Self, Place, Scalar),
    ) -> Evaluated<()> {
        let ty = self.nodes[place].ty;
        if let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) {
            visit(self, place, scalar);
            return Ok(());
        }
        let count = self.module.types.part_count(ty);
        for index in 0..count.ok_or(Inconclusive::Unsupported)? {
            let part = self.part(place, index, count)?;
            self.each_scalar(part, visit)?;
        }
        Ok(())
    }

    pub fn outputs(&self) -> Cells {
        let mut cells = self.written_to(&[Storage::Output, Storage::Framebuffer]);
        if names::broadcasts_color(self.module) {
            for (name, cell) in cells.clone() {
                cells.extend(names::in_other_buffers(&name).map(|name| (name, cell)));
            }
        }
        cells
    }

    pub fn group_memory(&self) -> GroupMemory {
        GroupMemory {
            variables: self.written_to(&[Storage::Output, Storage::Shared]),
            buffers: self.written_to(&[
                Storage::Buffer,
                Storage::PixelLocal(Direction::Out),
                Storage::PixelLocal(Direction::InOut),
            ]),
        }
    }

    /// Returns whether the whole group has reached this barrier. If so, the invocation forgets its
    /// copy of the shared memory, so that later reads see what the group wrote.
    pub fn pass_barrier(&mut self) -> bool {
        if self.barriers_passed == self.world.at_barriers.len() {
            return false;
        }
        self.barriers_passed += 1;
        for place in self.nodes.handles() {
            let node = &mut self.nodes[place];
            let storage = self.module[node.variable].storage;
            if matches!(storage, Storage::Output | Storage::Shared | Storage::Buffer) {
                node.bits = None;
                node.is_written = false;
            }
        }
        true
    }

    fn written_to(&self, classes: &[Storage]) -> Cells {
        let is_wanted = |(_, node): &(Place, &Node)| {
            node.is_written && classes.contains(&self.module[node.variable].storage)
        };
        let cell = |(place, node): (Place, &Node)| {
            let (scalar, bits) = (node.ty.scalar()?, node.bits?);
            Some((self.name(place, 0), Cell { scalar, bits }))
        };
        let nodes = self.nodes.iter();
        nodes.filter(is_wanted).filter_map(cell).collect()
    }

    /// The steps from the variable down to a place. Each is the type of an aggregate and an index into it.
    fn path(&self, mut place: Place) -> Vec<(Type, u32)> {
        let mut path = Vec::new();
        while let Some((whole, index)) = self.nodes[place].parent {
            path.insert(0, (self.nodes[whole].ty, index));
            place = whole;
        }
        path
    }

    /// See [`names::name`].
    pub fn name(&self, place: Place, skipped: usize) -> String {
        let (variable, path) = (self.nodes[place].variable, self.path(place));
        names::name(self.module, self.world, variable, &path, skipped)
    }

    /// The value of a scalar that the invocation has not written.
    fn initial(&self, place: Place, scalar: Scalar) -> Bits {
        let storage = self.module[self.nodes[place].variable].storage;
        if let Some(group_memory) = self.world.at_barriers[..self.barriers_passed].last() {
            let name = self.name(place, 0);
            let cell = match storage {
                Storage::Output | Storage::Shared => group_memory.variables.get(&name),
                Storage::Buffer => group_memory.buffers.get(&name),
                _ => None,
            };
            if let Some(cell) = cell {
                return cell.bits;
            }
        }
        if let Some((formula, path)) = self.precomputed(place) {
            return self.computed(&path, formula);
        }
        match storage {
            Storage::Input => self.input(place, scalar),
            Storage::Uniform | Storage::Buffer | Storage::Framebuffer | Storage::PixelLocal(_) => {
                self.world.made_up(&self.name(place, 0), 0, scalar)
            }
            _ => 0,
        }
    }

    /// If a place is in a precomputed uniform, its formula and the steps from it down to the place.
    /// Such a uniform may have become a member of `Globals`.
    fn precomputed(&self, place: Place) -> Option<(&Formula, Vec<(Type, u32)>)> {
        let (variable, artifacts) = (self.nodes[place].variable, &self.world.artifacts);
        if artifacts.globals != Some(variable) {
            return Some((&artifacts.precomputed(variable)?.formula, self.path(place)));
        }
        let mut path = self.path(place);
        let (block, member) = path.remove(0);
        let name = &self.module.types.fields(block)[member as usize].name;
        let (_, uniform) = artifacts
            .precomputed
            .iter()
            .find(|(_, it)| it.name == *name)?;
        Some((&uniform.formula, path))
    }

    /// The scalar at `path` in a precomputed uniform.
    fn computed(&self, path: &[(Type, u32)], formula: &Formula) -> Bits {
        let made_up = |name: &str, shape: Shape| {
            let scalar = |index: usize| {
                let (column, row) = (index / shape.rows as usize, index % shape.rows as usize);
                let name = match (shape.columns, shape.rows) {
                    (1, 1) => name.to_owned(),
                    (1, _) => format!("{name}[{row}]"),
                    _ => format!("{name}[{column}][{row}]"),
                };
                self.world.made_up(&name, 0, shape.scalar)
            };
            (0..shape.components()).map(scalar).collect()
        };
        let index = path.iter().fold(0, |index, (_, part)| {
            index * u32::from(formula.shape.rows) + part
        });
        let undefined = fold::from_number(Scalar::Float, f64::NAN);
        crate::precompute::evaluate::evaluate(formula, &made_up)
            .map_or(undefined, |all| all[index as usize])
    }

    /// The value of a built-in input that identifies an invocation in its patch or work group.
    fn identity(&self, place: Place) -> Option<f64> {
        let invocation = self.world.invocation;
        let node = self.nodes[place];
        let lane = node.parent.map_or(0, |(_, lane)| lane as usize);
        Some(match self.module[node.variable].builtin {
            Some(BuiltIn::InvocationID) if group::works_in_groups(self.module) => invocation as f64,
            Some(BuiltIn::LocalInvocationIndex) => invocation as f64,
            Some(BuiltIn::LocalInvocationID | BuiltIn::GlobalInvocationID) => {
                group::coordinates(self.module, invocation)[lane] as f64
            }
            // Each draw starts at instance 0, so `gl_InstanceIndex` equals `gl_InstanceID`.
            Some(BuiltIn::BaseInstance) => 0.0,
            Some(BuiltIn::PatchVerticesIn) => 3.0,
            Some(BuiltIn::TessCoord) => TESSELLATED[invocation as usize % 3][lane],
            _ => return None,
        })
    }

    /// The value of an input. A fragment stage gets it interpolated at a point inside the triangle,
    /// and any other stage gets that of one vertex.
    fn input(&self, place: Place, scalar: Scalar) -> Bits {
        let (world, variable) = (self.world, &self.module[self.nodes[place].variable]);
        let made_up = || world.made_up(&self.name(place, 0), world.invocation, scalar);
        if let Some(number) = self.identity(place) {
            return fold::from_number(scalar, number);
        }
        if names::holds_integers(self.module, world, self.nodes[place].variable) {
            let integer = world.made_up(&self.name(place, 0), world.invocation, Scalar::Int);
            return fold::from_number(scalar, integer as f64);
        }
        if let Some(patch) = &world.patch {
            let unwritten = || if variable.is_builtin() { made_up() } else { 0 };
            let cell = patch.get(&self.name(place, 0));
            return cell.map_or_else(unwritten, |cell| cell.bits);
        }
        let is_first_vertex = self.module.target.stage == Stage::Vertex && world.invocation == 0;
        if world.is_harsh && is_first_vertex && scalar.is_float() {
            return fold::from_number(scalar, fold::number(scalar, made_up()) * FAR);
        }
        if world.vertices.is_empty() {
            return made_up();
        }
        let has_vertices = self.module.target.stage != Stage::Fragment;
        let vertex = self.path(place).first().copied().filter(|_| has_vertices);
        let name = self.name(place, vertex.is_some().into());
        let front = names::front_color(&name);
        let is_clamped = front.is_some();
        let name = front.unwrap_or(name);
        if variable.is_builtin()
            && !names::is_legacy_varying(&name)
            && !world.vertices.iter().any(|v| v.contains_key(&name))
        {
            return made_up();
        }
        let at = |vertex: usize| {
            let cells = &world.vertices[vertex % world.vertices.len()];
            let bits = cells.get(&name).map_or(0, |cell| cell.bits);
            if !is_clamped {
                return bits;
            }
            fold::from_number(scalar, fold::number(scalar, bits).clamp(0.0, 1.0))
        };
        if let Some((_, vertex)) = vertex {
            return at(vertex as usize);
        }
        let weights = match self.interpolation(place) {
            _ if !scalar.is_float() => return at(2),
            Some(Interpolation::Flat | Interpolation::PerVertex) => return at(2),
            _ if world.is_harsh => [1.0 / FAR, 0.375 - 1.0 / FAR, 0.625],
            Some(Interpolation::NoPerspective) => [0.375, 0.5, 0.125],
            Some(Interpolation::Smooth) | None => [0.25, 0.125, 0.625],
        };
        let terms = (0..3).map(|vertex| weights[vertex] * fold::number(scalar, at(vertex)));
        fold::from_number(scalar, terms.sum())
    }

    fn interpolation(&self, place: Place) -> Option<Interpolation> {
        let of_field = |(ty, index): (Type, u32)| {
            let field = self.module.types.fields(ty).get(index as usize)?;
            field.qualifiers.interpolation
        };
        let variable = &self.module[self.nodes[place].variable];
        let innermost = self.path(place).into_iter().rev().find_map(of_field);
        innermost.or(variable.qualifiers.interpolation)
    }
}
