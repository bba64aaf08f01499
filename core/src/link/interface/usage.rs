//! What a stage's code does with its inputs and outputs.

use std::ops::Range;

use super::access::Access;
use super::pack_blocker::PackBlocker;
use crate::arena::{SparseTable, Table};
use crate::ir::visit::each_block;
use crate::ir::{Block, Lane, Mask, Module, Op, Stmt, Value, VariableId};
use crate::language::{Behavior, Fact, Feature, Scalar, Stage, Storage, Type};

/// What the reachable code does with one variable.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The components that are read. Empty if the variable is only written.
    pub reads: Vec<Range<usize>>,
    /// The first component of each vector that a texture sample takes its coordinates from.
    pub coordinates: Vec<usize>,
    pub is_written: bool,
    /// Why the variable cannot be packed, if some use needs it as it is declared.
    pub pack_blocker: Option<PackBlocker>,
}

impl Usage {
    pub fn is_used(&self) -> bool {
        self.is_written || !self.reads.is_empty()
    }
}

/// The usage of every input and output.
pub type Usages = SparseTable<VariableId, Usage>;

pub fn usages(module: &Module) -> Usages {
    let mut collector = UsageCollector {
        module,
        usages: Usages::default(),
        used_lanes: Table::default(),
        loads: Vec::new(),
    };
    for function in module.reachable_functions() {
        for &value in module.instructions_of(function) {
            collector.visit(value);
        }
        if !collector.loads.is_empty() {
            each_control_use(module, &module[function].body, &mut |value| {
                collector.used_lanes[value] = Mask::ALL
            });
        }
    }
    collector.finish()
}

/// Visits the values that control flow uses: conditions, returned values and the arguments of
/// jumps.
pub fn each_control_use(module: &Module, body: &Block, visit: &mut dyn FnMut(Value)) {
    each_block(body, &mut |block| {
        for stmt in &block.stmts {
            if !matches!(stmt, Stmt::Inst(_)) {
                for &used in module.direct_uses(stmt) {
                    visit(used);
                }
            }
        }
        for &used in module.exit_values(&block.exit) {
            visit(used);
        }
    });
}

/// If a texture sample in a fragment stage takes both its x and y from one vector, returns that
/// vector.
pub fn coordinate_source(module: &Module, sample: Value) -> Option<Value> {
    let Op::Intrinsic(intrinsic) = module.op(sample) else {
        return None;
    };
    if module.target.stage != Stage::Fragment || intrinsic.behavior != Behavior::ImplicitLookup {
        return None;
    }
    match module.lanes(module.operand(sample, 1))[..] {
        [Lane::Of(first, _), Lane::Of(second, _), ..] if first == second => Some(first),
        _ => None,
    }
}

/// Like [`coordinate_source`], but only where older mobile GPUs could prefetch the sample. They
/// prefetch it only if its coordinates are a whole `vec2` varying.
pub fn prefetched_coordinates(module: &Module, sample: Value) -> Option<Value> {
    let source = coordinate_source(module, sample)?;
    let is_whole =
        module.operand(sample, 1) == source && module.ty(source) == Type::vector(Scalar::Float, 2);
    (is_whole && module.target.version.has(Fact::PrefetchedLookups)).then_some(source)
}

struct UsageCollector<'m> {
    module: &'m Module,
    usages: Usages,
    used_lanes: Table<Value, Mask>,
    loads: Vec<(Value, Access)>,
}

impl UsageCollector<'_> {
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
            let usage = &mut self.usages[access.variable];
            usage.coordinates.push(access.components.start);
            if prefetched_coordinates(module, user).is_some() {
                usage.pack_blocker = usage.pack_blocker.or(Some(PackBlocker::TextureCoordinate));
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
        let usage = &mut self.usages[access.variable];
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
            let reads = &mut self.usages[access.variable].reads;
            let lanes = self.used_lanes[load];
            if lanes.is_empty() || lanes == Mask::ALL || !access.is_fixed {
                reads.push(access.components);
            } else {
                let components = access.written(lanes).into_iter();
                reads.extend(components.map(|component| component..component + 1));
            }
        }
        self.usages
    }
}
