//! Computes the rates. It walks every function, callers first, and repeats that until no rate rises.

use super::{Rate, Rates, Uniformity, join_all};
use crate::arena::Table;
use crate::ir::{
    Block, Exit, FunctionId, FunctionKind, Label, Lane, Module, Op, Stmt, Value, VariableId,
};
use crate::language::{Behavior, BuiltIn, Interpolation, Math, Qualifiers, Stage, Storage};
use crate::source::Span;

/// Each walk carries a rate once around a loop or out of a call. If so many walks are not enough,
/// all label parameters, results and variables count as `Varying`, which the next walk cannot raise
/// further.
const MAX_WALKS: usize = 32;

/// The built-in inputs that are the same in all of a primitive.
const PER_PRIMITIVE: [BuiltIn; 4] = [
    BuiltIn::FrontFacing,
    BuiltIn::PrimitiveID,
    BuiltIn::Layer,
    BuiltIn::ViewportIndex,
];

pub fn run(module: &Module) -> Uniformity {
    let mut propagation = Propagation {
        module,
        found: Uniformity::default(),
        variables: Table::default(),
        results: Table::default(),
        called_under: Table::default(),
        function: module.main(),
        tests: Vec::new(),
        labels: Table::default(),
        carried: Rate::Flat,
        changed: true,
    };
    let mut walks = 0;
    while std::mem::take(&mut propagation.changed) {
        walks += 1;
        if walks == MAX_WALKS {
            propagation.carried = Rate::Varying;
        }
        for function in module.reachable_functions().into_iter().rev() {
            propagation.function = function;
            propagation.block(&module[function].body, 0);
        }
    }
    propagation.found
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    /// How deep its construct is nested. One that stands directly in a function has level 1.
    level: usize,
    /// How many of [`Propagation::tests`] lie outside its construct.
    outer_tests: usize,
    /// A test that makes invocations arrive along different edges, or in different iterations.
    divergent_test: Option<Span>,
}

/// Some invocations have jumped ahead, by `break`, `continue` or `return`, and others have not. The
/// code stays divergent up to the end of the construct at `level`, or of the function for level 0.
#[derive(Clone, Copy)]
struct Escape {
    level: usize,
    test: Span,
}

fn furthest(a: Option<Escape>, b: Option<Escape>) -> Option<Escape> {
    a.into_iter().chain(b).min_by_key(|escape| escape.level)
}

struct Propagation<'m> {
    module: &'m Module,
    found: Uniformity,
    /// The rates of all that is stored in each variable, or passed for each parameter.
    variables: Table<VariableId, Rates>,
    results: Table<FunctionId, Rates>,
    /// A divergent test around some call of each function.
    called_under: Table<FunctionId, Option<Span>>,
    function: FunctionId,
    /// The divergent tests of this function that the current statement depends on, outermost first.
    tests: Vec<Span>,
    labels: Table<Label, LabelState>,
    /// The lowest rate of what has passed through a label's parameter, a call or a variable.
    carried: Rate,
    /// A rate has risen that this walk may have read already.
    changed: bool,
}

impl Propagation<'_> {
    fn block(&mut self, block: &Block, level: usize) -> Option<Escape> {
        let (outer_tests, mut escape) = (self.tests.len(), None);
        for stmt in &block.stmts {
            if let Stmt::Inst(value) = *stmt {
                let test = self.tests.first().copied();
                self.found.divergent_tests[value] = test.or(self.called_under[self.function]);
                self.found.rates[value] = self.inst(value);
            } else if let Some(inner) = self.construct(stmt, level + 1) {
                self.tests.push(inner.test);
                escape = furthest(escape, Some(inner));
            }
        }
        escape = furthest(escape, self.exit(block.exit));
        self.tests.truncate(outer_tests);
        escape
    }

    fn construct(&mut self, stmt: &Stmt, level: usize) -> Option<Escape> {
        let outer_tests = self.tests.len();
        for label in stmt.labels() {
            self.labels[label].level = level;
            self.labels[label].outer_tests = outer_tests;
        }
        let test = match stmt {
            // If invocations leave a loop in different iterations, all of its body is divergent.
            Stmt::Loop(repeat) => {
                self.exit(Exit::Jump(repeat.entry));
                self.labels[repeat.merge].divergent_test
            }
            Stmt::If(_) if stmt.blocks().any(|arm| arm.exit == Exit::Discard) => None,
            _ => (stmt.tested())
                .filter(|&test| self.found.rate(test).is_divergent())
                .map(|test| self.module[test].span),
        };
        self.tests.extend(test);
        let mut escape = None;
        for block in stmt.blocks() {
            escape = furthest(escape, self.block(block, level));
        }
        self.tests.truncate(outer_tests);
        let escape = escape.filter(|escape| escape.level < level);
        if let Stmt::Loop(repeat) = stmt {
            let exit_test = &mut self.labels[repeat.merge].divergent_test;
            *exit_test = exit_test.or(escape.map(|escape| escape.test));
            self.changed |= *exit_test != test;
        }
        escape
    }

    fn exit(&mut self, exit: Exit) -> Option<Escape> {
        let module = self.module;
        match exit {
            Exit::Jump(edge) => {
                let label = &mut self.labels[module[edge].target];
                let test = self.tests[label.outer_tests..].last().copied();
                label.divergent_test = label.divergent_test.or(test);
                let level = label.level;
                let params = &module[module[edge].target].params;
                for (&param, &arg) in params.iter().zip(&module[edge].args) {
                    let rates = self.carry(self.rates(arg), test);
                    self.changed |= raise(&mut self.found.rates[param], rates);
                }
                test.map(|test| Escape { level, test })
            }
            Exit::Return(result) => {
                let test = self.tests.last().copied();
                if let Some(result) = result {
                    let rates = self.carry(self.rates(result), test);
                    self.changed |= raise(&mut self.results[self.function], rates);
                }
                test.map(|test| Escape { level: 0, test })
            }
            _ => None,
        }
    }

    /// The rates of a value after a jump, a call or a store, which `divergent_test` may control.
    fn carry(&self, mut rates: Rates, divergent_test: Option<Span>) -> Rates {
        let lowest = divergent_test.map_or(self.carried, |_| Rate::Varying);
        raise(&mut rates, [lowest; 4]);
        rates
    }

    /// The rates of a value, or of what a place holds.
    fn rates(&self, value: Value) -> Rates {
        let Op::Variable(id) = self.module.op(value) else {
            return self.found.rates[value];
        };
        let variable = &self.module[id];
        match variable.storage {
            Storage::Uniform => [Rate::Uniform; 4],
            Storage::Input if self.module.target.stage != Stage::Fragment => [Rate::Varying; 4],
            Storage::Input
                if is_flat(&variable.qualifiers)
                    || PER_PRIMITIVE.iter().any(|&builtin| variable.is(builtin)) =>
            {
                [Rate::Flat; 4]
            }
            Storage::Input if variable.ty.scalar().is_none_or(|scalar| scalar.is_float()) => {
                [Rate::Affine; 4]
            }
            Storage::Input | Storage::Framebuffer | Storage::PixelLocal(_) => [Rate::Varying; 4],
            Storage::Private | Storage::Output if self.module.has_external_calls() => {
                [Rate::Varying; 4]
            }
            _ => self.carry(self.variables[id], None),
        }
    }

    fn inst(&mut self, value: Value) -> Rates {
        let module = self.module;
        let (op, operands) = (module.op(value), module.operands(value));
        match op {
            Op::Load => self.rates(operands[0]),
            Op::FieldPlace(index)
                if is_flat(
                    &module.types.fields(module.ty(operands[0]))[index as usize].qualifiers,
                ) && join_all(self.rates(operands[0])) == Rate::Affine =>
            {
                [Rate::Flat; 4]
            }
            Op::Swizzle(_) | Op::Construct if module.ty(value).width().is_some() => {
                let last = module.width(value) - 1;
                [0, 1, 2, 3].map(|lane| match module.lane(value, last.min(lane)) {
                    Lane::Of(source, lane) => self.found.rate_of_lane(source, lane),
                    _ => Rate::Uniform,
                })
            }
            Op::Argument(param) => {
                let has_unknown_callers = module.has_external_calls()
                    || module[self.function].kind != FunctionKind::Defined;
                let from_outside = has_unknown_callers.then_some([Rate::Varying; 4]);
                from_outside.unwrap_or(self.carry(self.variables[param], None))
            }
            Op::Call(callee) if module[callee].has_body() => self.call(value, callee),
            Op::Store(_) | Op::Intrinsic(_) | Op::Call(_) | Op::CallSubroutine => {
                self.opaque_operation(value)
            }
            _ if op.is_componentwise() && module.ty(value).is_vector() => {
                let last = module.width(value) - 1;
                [0, 1, 2, 3].map(|lane| {
                    self.arithmetic(value, &|operand| {
                        self.rates(operand)[last.min(lane) as usize]
                    })
                })
            }
            _ => [self.arithmetic(value, &|operand| join_all(self.rates(operand))); 4],
        }
    }

    /// The rate of an operation without side effects, given the rate of each operand.
    fn arithmetic(&self, value: Value, rate_of: &dyn Fn(Value) -> Rate) -> Rate {
        let (mut joined, mut is_affine) = (Rate::Uniform, [false; 3]);
        for (position, &operand) in self.module.operands(value).iter().enumerate() {
            let rate = rate_of(operand);
            joined = joined.join(rate);
            is_affine[position.min(2)] |= rate == Rate::Affine;
        }
        match joined {
            Rate::Affine if !is_affine_in(self.module.op(value), is_affine) => Rate::Varying,
            _ => joined,
        }
    }

    /// A store, a built-in function, or a call of code that we cannot see. Whatever it writes may
    /// depend on all of its operands.
    fn opaque_operation(&mut self, value: Value) -> Rates {
        let module = self.module;
        let mut rate = match module.op(value) {
            Op::Store(_) => self.carried,
            Op::Intrinsic(call)
                if !matches!(call.behavior, Behavior::WritesMemory | Behavior::Barrier) =>
            {
                self.carried
            }
            _ => Rate::Varying,
        };
        for &operand in module.operands(value) {
            rate = rate.join(join_all(self.rates(operand)));
        }
        let written = self.carry([rate; 4], self.found.divergent_test(value));
        for &operand in module.operands(value) {
            if module.op(operand).is_place() && !module.is_read_only(module.root(operand)) {
                self.write(module.root(operand), written);
            }
        }
        [rate; 4]
    }

    fn call(&mut self, call: Value, callee: FunctionId) -> Rates {
        let module = self.module;
        self.called_under[callee] = self.called_under[callee].or(self.found.divergent_test(call));
        for (&param, &argument) in module[callee].params.iter().zip(module.operands(call)) {
            self.write(param, self.carry(self.rates(argument), None));
            if module.op(argument).is_place() && !module.is_read_only(module.root(argument)) {
                self.write(module.root(argument), [join_all(self.variables[param]); 4]);
            }
        }
        self.carry(self.results[callee], None)
    }

    fn write(&mut self, variable: VariableId, rates: Rates) {
        self.changed |= raise(&mut self.variables[variable], rates);
    }
}

/// Joins `rates` into `known`, and says whether that changed it.
fn raise(known: &mut Rates, rates: Rates) -> bool {
    let joined = [0, 1, 2, 3].map(|lane| known[lane].join(rates[lane]));
    std::mem::replace(known, joined) != joined
}

fn is_flat(qualifiers: &Qualifiers) -> bool {
    qualifiers.interpolation == Some(Interpolation::Flat)
}

/// Whether an operation is an affine function of the marked operands together, with the others fixed.
fn is_affine_in(op: Op, [first, second, later]: [bool; 3]) -> bool {
    use Math::*;
    match op {
        Op::Math(Add | Sub | Neg | Radians | Degrees | Transpose) => true,
        Op::Math(Mul | MatrixProduct | Dot | Cross) => !(first && second),
        Op::Math(Div) => !second,
        Op::Math(Mix) => !later || !(first || second),
        _ => op.is_move() || op.is_place(),
    }
}
