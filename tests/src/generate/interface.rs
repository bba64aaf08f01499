//! Varyings of every shape, and the declarations and assignments on their two sides.

use shaderopt_core::Stage;

use super::types::{Access, Arms, Kind, Type};
use super::{Api, NEEDED, Writer};

/// The varyings between two stages.
#[derive(Default)]
pub struct Interface {
    varyings: Vec<Varying>,
    /// The name of the block that holds them, if one does.
    block: Option<String>,
    /// The `patch` outputs of a tessellation control stage.
    pub per_patch: Vec<(String, Type)>,
}

struct Varying {
    name: String,
    ty: Type,
    /// With a space at the end, unless it is empty.
    qualifiers: String,
    /// The `#if` arms in which both stages declare it.
    arms: Arms,
}

impl Interface {
    fn place(&self, name: &str, direction: &str, vertex: &str) -> String {
        match self.block {
            Some(_) => format!("{direction}_block{vertex}.{name}"),
            None => format!("{name}{vertex}"),
        }
    }
}

fn is_float(ty: &Type) -> bool {
    ty.kind() == Some(Kind::Float)
}

impl Writer {
    /// Chooses the varyings from `stage` to `next`.
    pub(super) fn interface(&mut self, stage: Stage, next: Stage) -> Interface {
        let count = self.random.below(if self.is_plain() { 4 } else { 6 });
        let is_block = count > 0 && !self.is_es() && self.random.one_in(5);
        // A geometry stage would see an array of arrays, which 3.30 lacks.
        let may_be_array = next != Stage::Geometry || is_block || self.recipe.version == "450";
        let mut varyings = Vec::new();
        for index in 0..count {
            let ty = self.varying_type(may_be_array, is_block);
            let mut qualifiers = self.interpolation(&ty).to_owned();
            let may_be_located = index == 0 && !is_block && self.recipe.version == "450";
            // Mesa 22 can garble the varyings beside a struct that has a location.
            let is_avoided = self.recipe.is_drawn && matches!(ty, Type::Struct(_));
            if may_be_located
                && self.random.one_in(4)
                && !is_avoided
                && !self.recipe.has_vulkan_dialect
            {
                qualifiers.insert_str(0, "layout(location = 0) ");
            }
            varyings.push(Varying {
                name: format!("{}_out{index}_", stage.extension()),
                ty,
                qualifiers,
                arms: Vec::from_iter((!is_block && self.opens(3)).then(|| (self.test(), true))),
            });
        }
        let block = is_block.then(|| format!("From_{}", stage.extension()));
        let mut per_patch = Vec::new();
        if stage == Stage::TessControl {
            for index in 0..self.random.below(3) {
                per_patch.push((format!("patch_out{index}_"), self.varying_type(true, false)));
            }
        }
        Interface {
            varyings,
            block,
            per_patch,
        }
    }

    fn varying_type(&mut self, may_be_array: bool, is_in_block: bool) -> Type {
        let kind = if self.is_plain() {
            Kind::Float
        } else {
            self.number_kind()
        };
        let vector = Type::Vector(kind, self.width());
        match self.random.below(10) {
            0 if may_be_array => Type::Array(Box::new(vector), 2),
            1 if kind == Kind::Float && self.is_plain() => Type::Matrix(2, 2),
            1 if kind == Kind::Float => self.matrix_type(),
            2 if self.may_hand_on_struct() && !is_in_block => Type::Struct(0),
            _ => vector,
        }
    }

    fn locations(&self, ty: &Type) -> usize {
        match *ty {
            Type::Vector(..) => 1,
            Type::Matrix(count, _) | Type::Array(_, count) => count,
            Type::Struct(index) => self.structs[index].len(),
        }
    }

    fn may_hand_on_struct(&self) -> bool {
        let fits = |fields: &Vec<Type>| !self.is_plain() || fields.iter().all(is_float);
        !self.is_old() && self.structs.first().is_some_and(fits)
    }

    fn interpolation(&mut self, ty: &Type) -> &'static str {
        let has_only_floats = match *ty {
            Type::Struct(index) => self.structs[index].iter().all(is_float),
            _ => is_float(ty),
        };
        match self.random.below(9) {
            _ if self.is_plain() => "",
            _ if !has_only_floats => "flat ",
            0..=2 => "flat ",
            3 => "centroid ",
            4 if !self.is_es() => "noperspective ",
            _ => "",
        }
    }

    pub(super) fn declare_inputs(&mut self, stage: Stage, inputs: &Interface) {
        let (brackets, vertex) = match stage {
            Stage::Vertex | Stage::Fragment => ("", String::new()),
            _ => ("[]", format!("[{}]", self.random.below(3))),
        };
        self.declare(inputs, "in", brackets);
        self.add_readable(inputs, "in", &vertex);
        for (name, ty) in &inputs.per_patch {
            self.add(name, ty.clone(), Access::Read);
        }
    }

    pub(super) fn declare_outputs(&mut self, stage: Stage, outputs: &Interface) {
        let brackets = if stage == Stage::TessControl {
            "[]"
        } else {
            ""
        };
        self.declare(outputs, "out", brackets);
    }

    /// `vertex` is the index that an array of vertices needs.
    pub(super) fn add_readable(&mut self, interface: &Interface, direction: &str, vertex: &str) {
        for Varying { name, ty, arms, .. } in &interface.varyings {
            let place = interface.place(name, direction, vertex);
            let outer = std::mem::replace(&mut self.arms, arms.clone());
            self.add(place, ty.clone(), Access::Read);
            self.arms = outer;
        }
    }

    /// `direction` is `in` or `out`, and `brackets` follow each name that is an array of vertices.
    fn declare(&mut self, interface: &Interface, direction: &str, brackets: &str) {
        let mut first = 1;
        for (name, ty) in &interface.per_patch {
            let location = self.location(first);
            first += self.locations(ty);
            self.line(format!("{location}patch {direction} {};", ty.declare(name)));
        }
        if let Some(block) = &interface.block {
            let member = |v: &Varying| format!("{}{}; ", v.qualifiers, v.ty.declare(&v.name));
            let members: String = interface.varyings.iter().map(member).collect();
            let instance = format!("{direction}_block{brackets}");
            let location = self.location(first);
            return self.line(format!(
                "{location}{direction} {block} {{ {members}}} {instance};"
            ));
        }
        let keyword = if self.is_old() { "varying" } else { direction };
        let may_be_invariant = direction == "out"
            && ["300 es", "450"].contains(&self.recipe.version)
            && self.recipe.api != Api::WebGpu;
        for (index, varying) in interface.varyings.iter().enumerate() {
            let Varying {
                name,
                ty,
                qualifiers,
                arms,
            } = varying;
            // The locations run against the order of the declarations.
            let later = interface.varyings[index + 1..].iter();
            let location =
                self.location(first + later.map(|it| self.locations(&it.ty)).sum::<usize>());
            let is_invariant = may_be_invariant && self.random.one_in(16);
            let invariant = if is_invariant { "invariant " } else { "" };
            let (precision, declaration) =
                (self.precision(ty), ty.declare(&format!("{name}{brackets}")));
            let line =
                format!("{location}{invariant}{qualifiers}{keyword} {precision}{declaration};");
            // From GLSL 4.40 on, the two ends need not agree on the interpolation.
            let may_differ =
                direction == "in" && brackets.is_empty() && self.recipe.version == "450";
            self.inside(arms, &mut |writer| {
                if may_differ && qualifiers.is_empty() && !writer.is_plain() && writer.opens(2) {
                    let mut prefixes = ["flat ", ""].into_iter();
                    writer.in_both_arms(&mut |it| {
                        it.line(format!("{}{line}", prefixes.next().unwrap_or("")))
                    });
                } else {
                    writer.line(&line);
                }
            });
        }
    }

    /// Gives every output a value. `moving` is a float that differs between the vertices.
    pub(super) fn write_outputs(&mut self, outputs: &Interface, vertex: &str, moving: &str) {
        for varying in &outputs.varyings {
            self.inside(&varying.arms, &mut |writer| {
                writer.write_output(outputs, varying, vertex, moving)
            });
        }
    }

    fn write_output(&mut self, outputs: &Interface, varying: &Varying, vertex: &str, moving: &str) {
        let Varying {
            name,
            ty,
            qualifiers,
            ..
        } = varying;
        let place = outputs.place(name, "out", vertex);
        let (mut line, mut access) = (self.fill_in(&place, ty), Access::Shared);
        let first_part = match ty {
            Type::Vector(..) => None,
            Type::Struct(_) => Some(".f0"),
            Type::Matrix(..) | Type::Array(..) => Some("[0]"),
        };
        // Mesa 22 stops interpolating a whole varying whose first part is a uniform.
        if let Some(part) = first_part
            && self.recipe.is_drawn
            && !qualifiers.contains("flat")
        {
            line += &format!(" {place}{part} += {moving};");
            access = Access::Read;
        }
        self.line(format!("{line} {NEEDED} by {name}"));
        self.add(place, ty.clone(), access);
    }
}
