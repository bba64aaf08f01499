//! What a stage's code does with its inputs and outputs.

use std::ops::Range;

use super::access::Access;
use super::pack_blocker::PackBlocker;
use crate::arena::Table;
use crate::ir::visit::each_block;
use crate::ir::{Block, Lane, Mask, Module, Op, Stmt, Value, VariableId};
use crate::language::{Behavior, Fact, Feature, Scalar, Stage, Storage, Type};

/// What the code that can run does with one variable.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The components that are read. Empty if the variable is only written.
    pub reads: Vec<Range<usize>>,
    /// The first component of each vector that a lookup takes its coordinates from.
    pub coordinates: Vec<usize>,
    pub is_written: bool,
    /// A use that needs the variable as it is declared.
    pub pack_blocker: Option<PackBlocker>,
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
        for &value in module.instructions_of(function) {
            survey.visit(value);
        }
        if !survey.loads.is_empty() {
            each_control_use(module, &module[function].body, &mut |value| {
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

/// The one vector that a lookup in a fragment stage takes its coordinates from, if there is one.
pub fn coordinate_source(module: &Module, lookup: Value) -> Option<Value> {
    let Op::Intrinsic(intrinsic) = module.op(lookup) else {
        return None;
    };
    if module.target.stage != Stage::Fragment || intrinsic.behavior != Behavior::ImplicitLookup {
        return None;
    }
    match module.lanes(module.operand(lookup, 1))[..] {
        [Lane::Of(first, _), Lane::Of(second, _), ..] if first == second => Some(first),
        _ => None,
    }
}

/// The same, where older mobile GPUs start the lookup early only if it is a varying of its own.
pub fn prefetched_coordinates(module: &Module, lookup: Value) -> Option<Value> {
    let source = coordinate_source(module, lookup)?;
    let is_whole =
        module.operand(lookup, 1) == source && module.ty(source) == Type::vector(Scalar::Float, 2);
    (is_whole && module.target.version.has(Fact::PrefetchedLookups)).then_some(source)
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
        if let Some(source) = coordinate_source(module, user)
            && module.is_loaded_from(source, Storage::Input)
        {
            let access = Access::of(module, module.operand(source, 0));
            let usage = self.usages.edit(access.variable);
            usage.coordinates.push(access.components.start);
            if prefetched_coordinates(module, user).is_some() {
                usage
                    .pack_blocker
                    .get_or_insert(PackBlocker::TextureCoordinate);
            }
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
            usage.pack_blocker = Some(PackBlocker::DynamicIndex);
        }
        match module.op(user) {
            Op::Store(_) => usage.is_written = true,
            Op::Load => {
                if module.types.contains_array(module.ty(place))
                    && !module.target.offers(Feature::ArrayValues)
                {
                    usage.pack_blocker = Some(PackBlocker::WholeArray);
                }
                self.loads.push((user, access));
            }
            op => {
                usage.reads.push(access.components);
                usage.is_written |= storage == Storage::Output;
                match op {
                    Op::Intrinsic(intrinsic) if intrinsic.behavior == Behavior::Interpolate => {
                        usage.pack_blocker = Some(PackBlocker::InterpolateAt);
                    }
                    _ if storage == Storage::Input => {
                        usage.pack_blocker = Some(PackBlocker::WholeArray)
                    }
                    _ => {}
                }
            }
        }
    }

    fn finish(mut self) -> Usages {
        for (load, access) in self.loads {
            let reads = &mut self.usages.edit(access.variable).reads;
            let lanes = self.used_lanes[load];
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
