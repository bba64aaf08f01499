//! How a stage's code reaches its inputs and outputs.

use std::ops::Range;

use super::varying::Hold;
use crate::arena::Table;
use crate::ir::visit::{each_block, each_inst};
use crate::ir::{Block, Mask, Module, Op, Stmt, Value, VariableId};
use crate::language::{Behavior, Feature, Sampling, Scalar, Stage, Storage, Type, Version};

/// The part of a variable that a place stands for.
#[derive(Clone, Debug)]
pub struct Access {
    pub variable: VariableId,
    /// Which vertex, if the variable has a value for each.
    pub vertex: Option<Value>,
    /// Scalars of one vertex's value, counted in the order of declaration.
    pub components: Range<usize>,
    /// The place is exactly these components, not some that are chosen at run time.
    pub is_fixed: bool,
}

impl Access {
    pub fn of(module: &Module, place: Value) -> Access {
        let mut steps = Vec::new();
        let mut base = place;
        while !matches!(module.op(base), Op::Variable(_)) {
            steps.push(base);
            base = module.operand(base, 0);
        }
        let variable = module.root(base);
        let mut ty = value_type(module, variable);
        let (mut start, mut vertex, mut is_fixed) = (0, None, true);
        if is_per_vertex(module, variable) {
            vertex = steps.pop().map(|step| module.operand(step, 1));
            is_fixed = vertex.is_some();
        }
        while let Some(step) = steps.pop() {
            let index = match module.op(step) {
                Op::FieldPlace(index) => Some(index),
                _ => module
                    .constant_integer(module.operand(step, 1))
                    .map(|index| index as u32),
            };
            let Some(index) = index else {
                is_fixed = false;
                break;
            };
            start += module.types.part_offset(ty, index).unwrap_or(0);
            ty = module.types.part(ty, index);
        }
        let components = start..start + module.types.components(ty).unwrap_or(0);
        Access {
            variable,
            vertex,
            components,
            is_fixed,
        }
    }

    /// The components that a store with `mask` writes, in the order of its value.
    pub fn written(&self, mask: Mask) -> Vec<usize> {
        if mask == Mask::ALL {
            return self.components.clone().collect();
        }
        let offset = |&lane: &u8| self.components.start + lane as usize;
        mask.swizzle().lanes().iter().map(offset).collect()
    }
}

/// Whether a variable is an array with one element for each vertex of a primitive or patch.
pub fn is_per_vertex(module: &Module, variable: VariableId) -> bool {
    use Stage::{Geometry, TessControl, TessEvaluation};
    let declared = &module[variable];
    matches!(
        (declared.storage, module.target.stage),
        (Storage::Input, TessControl | TessEvaluation | Geometry) | (Storage::Output, TessControl)
    ) && matches!(declared.ty, Type::Array(_))
        && !is_per_patch(module, variable)
}

pub fn is_per_patch(module: &Module, variable: VariableId) -> bool {
    let declared = &module[variable];
    let members = module.types.fields(module.types.innermost(declared.ty));
    let mut qualifiers = members
        .iter()
        .map(|member| &member.qualifiers)
        .chain([&declared.qualifiers]);
    qualifiers.any(|qualifiers| qualifiers.sampling == Some(Sampling::Patch))
}

/// The type of a variable's value for one vertex.
pub fn value_type(module: &Module, variable: VariableId) -> Type {
    let ty = module[variable].ty;
    if is_per_vertex(module, variable) {
        module.types.part(ty, 0)
    } else {
        ty
    }
}

/// What the code that can run does with one variable.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The components that are read. Empty if the variable is only written.
    pub reads: Vec<Range<usize>>,
    pub is_written: bool,
    /// A use that needs the variable as it is declared.
    pub hold: Option<Hold>,
}

impl Usage {
    pub fn is_used(&self) -> bool {
        self.is_written || !self.reads.is_empty()
    }
}

/// The usage of every input and output.
#[derive(Default)]
pub struct Usages {
    positions: Table<VariableId, Option<u32>>,
    used: Vec<Usage>,
    unused: Usage,
}

impl Usages {
    pub fn of(&self, variable: VariableId) -> &Usage {
        self.positions[variable].map_or(&self.unused, |position| &self.used[position as usize])
    }

    fn edit(&mut self, variable: VariableId) -> &mut Usage {
        let position = *self.positions[variable].get_or_insert(self.used.len() as u32) as usize;
        if position == self.used.len() {
            self.used.push(Usage::default());
        }
        &mut self.used[position]
    }
}

pub fn usages(module: &Module) -> Usages {
    let mut survey = Survey {
        module,
        usages: Usages::default(),
        used_lanes: Table::default(),
        loads: Vec::new(),
    };
    for function in module.reachable_functions() {
        let body = &module[function].body;
        each_inst(body, &mut |value| survey.visit(value));
        if !survey.loads.is_empty() {
            each_control_use(module, body, &mut |value| {
                survey.used_lanes[value] = Mask::ALL
            });
        }
    }
    survey.finish()
}

/// Visits the values that are tested, returned or handed to a label.
pub fn each_control_use(module: &Module, body: &Block, visit: &mut dyn FnMut(Value)) {
    each_block(body, &mut |block| {
        for stmt in &block.stmts {
            if !matches!(stmt, Stmt::Inst(_)) {
                module
                    .direct_uses(stmt)
                    .iter()
                    .copied()
                    .for_each(&mut *visit);
            }
        }
        module
            .exit_values(&block.exit)
            .iter()
            .copied()
            .for_each(&mut *visit);
    });
}

/// The coordinates of a lookup that older mobile GPUs can start before the stage runs, if they
/// are a whole varying.
pub fn prefetched_coordinates(module: &Module, value: Value) -> Option<Value> {
    let Op::Intrinsic(intrinsic) = module.op(value) else {
        return None;
    };
    let is_old_mobile =
        module.target.version == Version::ES_100 && module.target.stage == Stage::Fragment;
    (is_old_mobile && intrinsic.behavior == Behavior::ImplicitLookup)
        .then(|| module.operand(value, 1))
        .filter(|&coordinates| module.ty(coordinates) == Type::vector(Scalar::Float, 2))
}

struct Survey<'m> {
    module: &'m Module,
    usages: Usages,
    used_lanes: Table<Value, Mask>,
    loads: Vec<(Value, Access)>,
}

impl Survey<'_> {
    fn visit(&mut self, user: Value) {
        let (module, op) = (self.module, self.module.op(user));
        for &operand in module.operands(user) {
            match (module.op(operand), op) {
                (Op::Load, Op::Swizzle(swizzle)) => self.used_lanes[operand] |= swizzle.mask(),
                (Op::Load, _) => self.used_lanes[operand] = Mask::ALL,
                (place, _) if place.is_place() && !op.is_place() => self.visit_place(user, operand),
                _ => {}
            }
        }
        if let Some(coordinates) = prefetched_coordinates(module, user)
            && module.op(coordinates) == Op::Load
        {
            let variable = module.root(module.operand(coordinates, 0));
            self.usages
                .edit(variable)
                .hold
                .get_or_insert(Hold::TextureCoordinate);
        }
    }

    fn visit_place(&mut self, user: Value, place: Value) {
        let module = self.module;
        let storage = module[module.root(place)].storage;
        if !matches!(storage, Storage::Input | Storage::Output) {
            return;
        }
        let access = Access::of(module, place);
        let usage = self.usages.edit(access.variable);
        if !access.is_fixed {
            usage.hold = Some(Hold::DynamicIndex);
        }
        match module.op(user) {
            Op::Store(_) => usage.is_written = true,
            Op::Load => {
                if module.types.contains_array(module.ty(place))
                    && !module.target.offers(Feature::ArrayValues)
                {
                    usage.hold = Some(Hold::WholeArray);
                }
                self.loads.push((user, access));
            }
            op => {
                usage.reads.push(access.components);
                usage.is_written |= storage == Storage::Output;
                match op {
                    Op::Intrinsic(intrinsic) if intrinsic.behavior == Behavior::Interpolate => {
                        usage.hold = Some(Hold::InterpolateAt);
                    }
                    _ if storage == Storage::Input => usage.hold = Some(Hold::WholeArray),
                    _ => {}
                }
            }
        }
    }

    fn finish(mut self) -> Usages {
        for (load, access) in self.loads {
            let (reads, lanes) = (
                &mut self.usages.edit(access.variable).reads,
                self.used_lanes[load],
            );
            if lanes.is_empty() || lanes == Mask::ALL || !access.is_fixed {
                reads.push(access.components);
            } else {
                reads.extend(
                    access
                        .written(lanes)
                        .into_iter()
                        .map(|component| component..component + 1),
                );
            }
        }
        self.usages
    }
}
