//! Splits the blocks, structs and nested arrays that the target cannot have as varyings.
//!
//! ```text
//! out Data { vec2 uv; flat int id; } data;    =>    out vec2 Data_uv;  flat out int Data_id;
//! ```
//!
//! It is legal because the new names are made from names that both stages had to agree on.

use super::fresh::FreshNames;
use super::split::{Part, split};
use crate::ir::{Module, Variable, VariableId};
use crate::language::{Feature, LayoutName, Qualifiers, Stage, Storage, Type};
use crate::link::{Boundary, Modules, is_per_vertex, outer_name, value_type};

/// No driver accepts a varying with more components.
const MAX_COMPONENTS: usize = 1024;

const SHAPES: [Feature; 4] = [
    Feature::IoBlocks,
    Feature::StructVaryings,
    Feature::ArraysOfArrays,
    Feature::NestedVaryings,
];

pub fn run(modules: &mut Modules, _: &[Boundary]) {
    let mut names = FreshNames::new(modules);
    for id in modules.handles() {
        let module = &mut modules[id];
        for varying in module.varyings() {
            if module.lacking_shape(varying).is_some() && can_take_apart(module, varying) {
                take_apart(module, varying, &mut names);
            }
        }
    }
}

impl Module {
    /// The feature that the type of a varying needs, if the target lacks it.
    pub(in crate::retarget) fn lacking_shape(&self, id: VariableId) -> Option<Feature> {
        let (types, ty) = (&self.types, value_type(self, id));
        let is_nested = |ty: Type| match ty {
            Type::Array(_) => types.part(ty, 0).is_aggregate(),
            _ => types.fields(ty).iter().any(|field| field.ty.is_aggregate()),
        };
        // Mesa counts the array of vertices as one level of nesting in these outputs.
        let is_control_output = self.target.stage == Stage::TessControl
            && self[id].storage == Storage::Output
            && is_per_vertex(self, id);
        let needs = |feature: Feature| match (feature, types.block(ty)) {
            (Feature::IoBlocks, block) => block.is_some(),
            (Feature::StructVaryings, _) => matches!(types.innermost(ty), Type::Struct(_)),
            (Feature::ArraysOfArrays, _) => matches!(types.element(ty), Some(Type::Array(_))),
            (_, Some(block)) => block.fields.iter().any(|member| is_nested(member.ty)),
            (_, None) => is_nested(ty) || is_control_output && ty.is_aggregate(),
        };
        let mut features = SHAPES.into_iter();
        features.find(|&feature| needs(feature) && !self.keeps_feature(feature))
    }
}

/// A varying that transform feedback captures by name cannot be split.
fn can_take_apart(module: &Module, id: VariableId) -> bool {
    let variable = &module[id];
    let size = module.types.components(variable.ty);
    size.is_some_and(|size| size <= MAX_COMPONENTS)
        && !variable.keep
        && !variable.qualifiers.is_patch()
        && !is_per_vertex(module, id)
}

fn take_apart(module: &mut Module, whole: VariableId, names: &mut FreshNames) {
    let mut leaves = Leaves {
        location: module[whole].qualifiers.layout.value(LayoutName::Location),
        module,
        names,
        whole,
        parts: Vec::new(),
    };
    let Variable { ty, qualifiers, .. } = leaves.module[whole].clone();
    let name = outer_name(leaves.module, whole).to_string();
    leaves.add(&name, &[], ty, &qualifiers);
    let parts = leaves.parts;
    split(module, whole, &parts);
}

struct Leaves<'a> {
    module: &'a mut Module,
    names: &'a mut FreshNames,
    whole: VariableId,
    /// The location of the next scalar, vector or matrix.
    location: Option<i64>,
    parts: Vec<Part>,
}

impl Leaves<'_> {
    fn add(&mut self, name: &str, path: &[u32], ty: Type, qualifiers: &Qualifiers) {
        let types = &self.module.types;
        let is_leaf = match ty {
            Type::Array(_) => !types.part(ty, 0).is_aggregate(),
            _ => !ty.is_aggregate(),
        };
        if is_leaf {
            return self.add_leaf(name, path, ty, qualifiers);
        }
        for index in 0..types.part_count(ty).unwrap_or(0) {
            let path = [path, &[index]].concat();
            let Some(field) = self.module.types.fields(ty).get(index as usize).cloned() else {
                let element = self.module.types.part(ty, index);
                self.add(&format!("{name}.{index}"), &path, element, qualifiers);
                continue;
            };
            self.location = field
                .qualifiers
                .layout
                .value(LayoutName::Location)
                .or(self.location);
            let qualifiers = inherited(qualifiers, field.qualifiers);
            self.add(
                &format!("{name}.{}", field.name),
                &path,
                field.ty,
                &qualifiers,
            );
        }
    }

    fn add_leaf(&mut self, name: &str, path: &[u32], ty: Type, qualifiers: &Qualifiers) {
        let mut qualifiers = qualifiers.clone();
        for item in qualifiers
            .layout
            .0
            .iter_mut()
            .filter(|item| item.name == LayoutName::Location)
        {
            item.value = self.location;
        }
        let size = i64::from(self.module.types.locations(ty));
        self.location = self.location.map(|location| location + size);
        let variable = self.module.variables.push(Variable {
            name: self.names.of(name),
            ty,
            qualifiers,
            ..self.module[self.whole].clone()
        });
        self.module.declare_before(variable, self.whole);
        let path = path.to_vec();
        self.parts.push(Part { path, variable });
    }
}

fn inherited(outer: &Qualifiers, mut inner: Qualifiers) -> Qualifiers {
    inner.interpolation = inner.interpolation.or(outer.interpolation);
    inner.sampling = inner.sampling.or(outer.sampling);
    inner.invariant |= outer.invariant;
    inner.precise |= outer.precise;
    let mut items = outer.layout.0.clone();
    items.retain(|item| !inner.layout.has(item.name));
    inner.layout.0.extend(items);
    inner
}
