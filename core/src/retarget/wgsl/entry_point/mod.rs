//! Turns the inputs of a stage into parameters of `main`, and its outputs into a struct that `main`
//! returns.
//!
//! WGSL passes one scalar or vector at each location, and wants both stages to declare it alike. So
//! [`slots`] takes each variable apart. A variable that is just one slot, and that only `main` uses, is
//! replaced by it. Any other becomes an ordinary variable, which is copied from or to its slots.

mod slots;

use super::refusal;
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::ir::visit::each_block_mut;
use crate::ir::{
    Action, Builder, Exit, FunctionId, Mask, Module, Op, Rewrite, Rewriter, Stmt, Value, Variable,
    VariableId, fold,
};
use crate::language::{
    BuiltIn, Direction, Field, IntrinsicKind, Precision, Stage, Storage, Struct, Type,
};
use crate::link::{Boundary, Modules, edit};
use crate::opt::Settings;
use crate::retarget::declarations::split;
use slots::{Leaf, Side, Slot};

/// Replaces `gl_PerVertex` by a variable for each member.
pub fn split_per_vertex(module: &mut Module, _: &Settings) -> bool {
    let is_block = |&id: &VariableId| module[id].is_builtin() && module.is_block(module[id].ty);
    let Some(block) = module.variables.handles().find(is_block) else {
        return false;
    };
    let parts = split::members(module, block);
    split::split(module, block, &parts);
    true
}

/// WebGPU draws each point as one pixel. So `gl_PointSize` may only be set to 1, which changes nothing.
pub fn drop_point_size(module: &mut Module) -> Vec<Problem> {
    let (Some(size), mut problems) = (module.find_builtin(BuiltIn::PointSize), Vec::new()) else {
        return Vec::new();
    };
    module.rewrite(&mut |r: &mut Rewriter, user| {
        let (Op::Store(_) | Op::Load, [place, rest @ ..]) = (r.op(user), r.operands(user)) else {
            return Action::Keep;
        };
        let is_one = |&value: &Value| {
            r.op(value).is_missing()
                || r.constant(value)
                    .is_some_and(|bits| fold::number(r.scalar(value), bits[0]) == 1.0)
        };
        if r.root(*place) != size {
            return Action::Keep;
        }
        if !rest.iter().all(is_one) {
            problems.push(refusal(
                "a `gl_PointSize` other than 1",
                r[user].span,
                "draw each point as two triangles",
            ));
        }
        match r.op(user) {
            Op::Load => Action::Replace(r.number(Type::FLOAT, 1.0)),
            _ => Action::Remove,
        }
    });
    problems
}

pub fn run(modules: &mut Modules, boundaries: &[Boundary]) {
    let mut sides = Vec::new();
    for id in modules.handles() {
        sides.push((
            id,
            [Storage::Input, Storage::Output].map(|storage| Side::of(&mut modules[id], storage)),
        ));
    }
    if let ([_], [(first, a), (_, b)]) = (boundaries, &mut sides[..]) {
        let (vertex, fragment) = if modules[*first].target.stage == Stage::Vertex {
            (a, b)
        } else {
            (b, a)
        };
        slots::agree(&mut vertex[1], &mut fragment[0]);
    }
    for (id, [inputs, outputs]) in sides {
        rewrite(&mut modules[id], &inputs, &outputs);
    }
}

fn rewrite(module: &mut Module, inputs: &Side, outputs: &Side) {
    let main = module.main();
    let params = Vec::from_iter(inputs.slots.iter().map(|slot| parameter(module, slot)));
    module[main].params = params.clone();
    let output = (!outputs.slots.is_empty()).then(|| output_variable(module, &outputs.slots));

    let mut is_used_elsewhere: Table<VariableId, bool> = Table::default();
    for function in module
        .reachable_functions()
        .into_iter()
        .filter(|&it| it != main)
    {
        for &place in module
            .instructions_of(function)
            .iter()
            .flat_map(|&it| module.operands(it))
        {
            if let Op::Variable(id) = module.op(place) {
                is_used_elsewhere[id] = true;
            }
        }
    }
    let is_replaced =
        |side: &Side, leaf: &Leaf| side.is_whole_slot(leaf) && !is_used_elsewhere[leaf.variable];
    let [
        (replaced_inputs, copied_inputs),
        (replaced_outputs, copied_outputs),
    ] = [inputs, outputs].map(|side| {
        side.leaves
            .iter()
            .partition::<Vec<&Leaf>, _>(|leaf| is_replaced(side, leaf))
    });

    let mut variables = Vec::from_iter(
        inputs
            .leaves
            .iter()
            .chain(&outputs.leaves)
            .map(|leaf| leaf.variable),
    );
    variables.dedup();
    edit::make_private(module, &variables);
    for &id in &variables {
        module[id].builtin = None;
        if !is_used_elsewhere[id] {
            module.set_storage(id, Storage::Local);
        }
    }
    let mut start = |r: &mut Rewriter| {
        for &local in variables
            .iter()
            .chain(&output)
            .filter(|&&id| !is_used_elsewhere[id])
        {
            let ty = r[local].ty;
            let blank = r.uninitialized(ty);
            r.store_variable(local, blank);
        }
        for leaf in &replaced_inputs {
            let [old, new] = [leaf.variable, params[leaf.slot]].map(|id| r.place_of(id));
            r.replace(old, new);
        }
        for leaf in &replaced_outputs {
            let (old, new) = (r.place_of(leaf.variable), member(r, output, leaf));
            r.replace(old, new);
        }
        for leaf in &copied_inputs {
            copy_in(r, leaf, params[leaf.slot]);
        }
    };
    module.rewrite(&mut Prologue {
        main,
        start: &mut start,
    });
    edit::before_emit_points(module, &mut |b| {
        copied_outputs
            .iter()
            .for_each(|leaf| copy_out(b, leaf, output))
    });
    if let Some(output) = output {
        return_variable(module, output);
    }
}

struct Prologue<'a> {
    main: FunctionId,
    start: &'a mut dyn FnMut(&mut Rewriter),
}

impl Rewrite for Prologue<'_> {
    fn start(&mut self, r: &mut Rewriter) {
        if r.function == self.main {
            (self.start)(r);
        }
    }

    /// Removes each `Mention`, which only kept an input alive until it became a parameter, and each
    /// `debugPrintfEXT`, which WebGPU lacks.
    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        match r.op(value) {
            Op::Intrinsic(it)
                if matches!(it.kind, IntrinsicKind::Mention | IntrinsicKind::Print) =>
            {
                Action::Remove
            }
            _ => Action::Keep,
        }
    }
}

fn parameter(module: &mut Module, slot: &Slot) -> VariableId {
    let plain = Variable::new(
        slot.name.clone(),
        slot.ty,
        Storage::Parameter(Direction::In),
        Precision::None,
    );
    module.variables.push(Variable {
        qualifiers: slot.qualifiers.clone(),
        builtin: slot.builtin,
        ..plain
    })
}

fn output_variable(module: &mut Module, slots: &[Slot]) -> VariableId {
    let field = |slot: &Slot| Field {
        name: slot
            .builtin
            .map_or(slot.name.clone(), |builtin| builtin.name().into()),
        ty: slot.ty,
        qualifiers: slot.qualifiers.clone(),
        storage: None,
    };
    let definition = Struct {
        name: "Output".into(),
        fields: slots.iter().map(field).collect(),
        is_block: false,
        is_builtin: false,
    };
    let ty = Type::Struct(module.types.structs.push(definition));
    module.variables.push(Variable::new(
        "output".into(),
        ty,
        Storage::Local,
        Precision::None,
    ))
}

/// The place of the slot that a leaf of an output is in.
fn member(b: &mut Builder, output: Option<VariableId>, leaf: &Leaf) -> Value {
    let whole = b.place_of(output.expect("a stage with a slot has the struct"));
    b.field(whole, leaf.slot as u32)
}

fn place_of(b: &mut Builder, leaf: &Leaf) -> Value {
    let whole = b.place_of(leaf.variable);
    leaf.path
        .iter()
        .fold(whole, |place, &index| b.part(place, index))
}

fn lanes(leaf: &Leaf) -> Mask {
    Mask::first(leaf.component + leaf.ty.width().unwrap_or(1)).without(Mask::first(leaf.component))
}

fn copy_in(b: &mut Builder, leaf: &Leaf, param: VariableId) {
    let whole = b.load_variable(param);
    let value = b.swizzle(whole, lanes(leaf).swizzle());
    let value = leaf
        .ty
        .scalar()
        .map_or(value, |scalar| b.convert(value, scalar, Precision::None));
    let place = place_of(b, leaf);
    b.store(place, value);
}

fn copy_out(b: &mut Builder, leaf: &Leaf, output: Option<VariableId>) {
    let (from, to) = (place_of(b, leaf), member(b, output, leaf));
    let value = b.load(from);
    let value = b
        .ty(to)
        .scalar()
        .map_or(value, |scalar| b.convert(value, scalar, Precision::None));
    b.store_masked(to, lanes(leaf), value);
}

fn return_variable(module: &mut Module, output: VariableId) {
    let (main, ty, place) = (module.main(), module[output].ty, module.place_of(output));
    module[main].result = ty;
    module.edit_bodies(&mut |module, function, body| {
        let mut b = Builder::new(module);
        b.span = b[function].span;
        each_block_mut(body, &mut |block| {
            if function == main && block.exit == Exit::Return(None) {
                let load = b.add(Op::Load, ty, Precision::None, &[place]);
                block.stmts.push(Stmt::Inst(load));
                block.exit = Exit::Return(Some(load));
            }
        });
        function == main
    });
}
