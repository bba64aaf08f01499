//! The variables of an invocation, one scalar at a time, and the world outside it.

use std::collections::BTreeMap;

use super::{Inconclusive, Outcome};
use crate::ir::{Bits, Mask, Module, VariableId, fold};
use crate::language::{Interpolation, Scalar, Stage, Storage, Type};

/// One scalar that can be seen from outside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub scalar: Scalar,
    pub bits: Bits,
}

/// Cells by their names, such as `lights[1].color[2]`.
pub type Cells = BTreeMap<String, Cell>;

#[derive(Clone, Default)]
pub struct World {
    pub seed: u64,
    /// Tells the invocations of a stage apart.
    pub invocation: u64,
    /// What an earlier stage gave for the three vertices of a triangle.
    pub vertices: Vec<Cells>,
    /// Unless 0, seeds an error of a few units in the last place on every float result.
    pub jitter: u64,
}

impl World {
    pub fn hash(&self, name: &str, salt: u64) -> u64 {
        let words = name.bytes().map(u64::from).chain([salt, self.seed, 0]);
        words.fold(0, |hash, word| {
            let mixed = (hash ^ word)
                .wrapping_add(1)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15);
            mixed ^ mixed >> 29
        })
    }

    /// Small integers, so that they can serve as indices and counts, and floats around the unit.
    pub fn made_up(&self, name: &str, salt: u64, scalar: Scalar) -> Bits {
        let hash = self.hash(name, salt);
        match scalar {
            Scalar::Bool => hash % 2,
            _ if scalar.is_float() => {
                fold::from_number(scalar, (hash % 2999) as f64 / 1000.0 - 1.0)
            }
            _ => hash % 4,
        }
    }

    pub(super) fn rounded(&self, scalar: Scalar, bits: Bits, step: u32) -> Outcome<Bits> {
        let number = fold::number(scalar, bits);
        if !number.is_finite() {
            return Err(Inconclusive::Undefined);
        }
        if self.jitter == 0 {
            return Ok(bits);
        }
        let error = (self.hash("", self.jitter ^ bits ^ u64::from(step) << 40) % 9) as f64 - 4.0;
        Ok(fold::from_number(scalar, number * (1.0 + error * 1e-7)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    variable: VariableId,
    pub path: Vec<u32>,
}

impl Place {
    pub fn of(variable: VariableId) -> Place {
        Place {
            variable,
            path: Vec::new(),
        }
    }
}

pub struct Memory<'a> {
    module: &'a Module,
    pub world: &'a World,
    written: BTreeMap<Place, Cell>,
    /// What the parameters of opaque types stand for.
    aliases: BTreeMap<VariableId, Place>,
}

impl<'a> Memory<'a> {
    pub fn new(module: &'a Module, world: &'a World) -> Self {
        Memory {
            module,
            world,
            written: BTreeMap::new(),
            aliases: BTreeMap::new(),
        }
    }

    pub fn alias(&mut self, param: VariableId, place: Place) {
        self.aliases.insert(param, place);
    }

    pub fn resolve(&self, variable: VariableId) -> Place {
        (self.aliases.get(&variable).cloned()).unwrap_or(Place::of(variable))
    }

    pub fn load(&self, place: &Place) -> Outcome<Vec<Bits>> {
        let read = |(place, scalar): (Place, Scalar)| match self.written.get(&place) {
            Some(cell) => cell.bits,
            None => self.initial(&place, scalar),
        };
        Ok(self.scalars(place)?.into_iter().map(read).collect())
    }

    pub fn store(&mut self, place: &Place, mask: Mask, bits: &[Bits]) -> Outcome<()> {
        let scalars = self.scalars(place)?.into_iter().enumerate();
        let chosen = scalars.filter(|(lane, _)| mask == Mask::ALL || mask.has(*lane as u8));
        for ((_, (place, scalar)), &bits) in chosen.zip(bits) {
            self.written.insert(place, Cell { scalar, bits });
        }
        Ok(())
    }

    pub fn outputs(&self) -> Cells {
        self.written_to(&[Storage::Output, Storage::Framebuffer])
    }

    pub fn buffers(&self) -> Cells {
        self.written_to(&[Storage::Buffer, Storage::Shared])
    }

    fn written_to(&self, classes: &[Storage]) -> Cells {
        let cells = self.written.iter();
        let cells =
            cells.filter(|(place, _)| classes.contains(&self.module[place.variable].storage));
        cells
            .map(|(place, cell)| (self.name(place, 0), *cell))
            .collect()
    }

    /// The places of the scalars inside a place.
    fn scalars(&self, place: &Place) -> Outcome<Vec<(Place, Scalar)>> {
        let (types, mut ty) = (&self.module.types, self.module[place.variable].ty);
        for &index in &place.path {
            if index >= types.part_count(ty).unwrap_or(1 << 16) {
                return Err(Inconclusive::Undefined);
            }
            ty = types.part(ty, index);
        }
        let mut scalars = Vec::new();
        self.collect(place.clone(), ty, &mut scalars)?;
        Ok(scalars)
    }

    fn collect(&self, place: Place, ty: Type, scalars: &mut Vec<(Place, Scalar)>) -> Outcome<()> {
        if let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) {
            scalars.push((place, scalar));
            return Ok(());
        }
        for index in 0..self
            .module
            .types
            .part_count(ty)
            .ok_or(Inconclusive::Unsupported)?
        {
            let mut part = place.clone();
            part.path.push(index);
            self.collect(part, self.module.types.part(ty, index), scalars)?;
        }
        Ok(())
    }

    /// The name by which stages and the host match a place, without its first `skipped` indices.
    pub fn name(&self, place: &Place, skipped: usize) -> String {
        let (types, variable) = (&self.module.types, &self.module[place.variable]);
        let element = types.innermost(variable.ty);
        let mut name = match variable.qualifiers.layout.value("location") {
            Some(location) => format!("location {location}"),
            None if variable.is_builtin && self.module.is_block(element) => String::new(),
            None if self.module.is_block(element) => types.name(element),
            None => variable.name.to_string(),
        };
        let mut ty = variable.ty;
        for (position, &index) in place.path.iter().enumerate() {
            match types.fields(ty).get(index as usize) {
                Some(field) => name += &format!(".{}", field.name),
                None if position >= skipped => name += &format!("[{index}]"),
                None => {}
            }
            ty = types.part(ty, index);
        }
        name.trim_start_matches('.').to_owned()
    }

    fn initial(&self, place: &Place, scalar: Scalar) -> Bits {
        match self.module[place.variable].storage {
            Storage::Input => self.input(place, scalar),
            Storage::Uniform | Storage::Buffer | Storage::Framebuffer => {
                self.world.made_up(&self.name(place, 0), 0, scalar)
            }
            _ => 0,
        }
    }

    /// A geometry stage reads one vertex, and a fragment stage a point inside the triangle.
    fn input(&self, place: &Place, scalar: Scalar) -> Bits {
        let (world, variable) = (self.world, &self.module[place.variable]);
        let is_per_vertex = self.module.target.stage == Stage::Geometry && !place.path.is_empty();
        let name = self.name(place, is_per_vertex.into());
        let is_system_value =
            variable.is_builtin && !world.vertices.iter().any(|v| v.contains_key(&name));
        if world.vertices.is_empty() || is_system_value {
            return world.made_up(&self.name(place, 0), world.invocation, scalar);
        }
        let at = |vertex: usize| {
            let cells = &world.vertices[vertex % world.vertices.len()];
            cells.get(&name).map_or(0, |cell| cell.bits)
        };
        if is_per_vertex {
            return at(place.path[0] as usize);
        }
        if !scalar.is_float() || self.is_flat(place) {
            return at(2);
        }
        let weighted = [0.25, 0.125, 0.625].into_iter().enumerate();
        let sum = weighted.map(|(vertex, weight)| weight * fold::number(scalar, at(vertex)));
        fold::from_number(scalar, sum.sum())
    }

    fn is_flat(&self, place: &Place) -> bool {
        let variable = &self.module[place.variable];
        let (mut ty, mut interpolation) = (variable.ty, variable.qualifiers.interpolation);
        for &index in &place.path {
            let field = self.module.types.fields(ty).get(index as usize);
            interpolation = field
                .and_then(|f| f.qualifiers.interpolation)
                .or(interpolation);
            ty = self.module.types.part(ty, index);
        }
        interpolation == Some(Interpolation::Flat)
    }
}
