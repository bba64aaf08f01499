//! Which values differ between neighbouring pixels, and which code only some of them run.
//!
//! A `discard` does not count. The specification says that it does, but every GPU in use keeps the
//! pixel running for its neighbours' sake, and nearly every shader that has one relies on that.

use crate::arena::Table;
use crate::ir::{Block, Exit, FunctionId, Label, Module, Op, Stmt, Value, VariableId};
use crate::language::{BuiltIn, Interpolation, Qualifiers, Storage};
use crate::source::Span;

/// Each round carries what was found one step further, round a loop or into a function.
const MAX_ROUNDS: usize = 8;

/// The built-in inputs that are the same in all of a primitive.
const PER_PRIMITIVE: [BuiltIn; 4] = [
    BuiltIn::FrontFacing,
    BuiltIn::PrimitiveID,
    BuiltIn::Layer,
    BuiltIn::ViewportIndex,
];

#[derive(Default)]
pub struct Divergence {
    pub varies: Table<Value, bool>,
    /// For an instruction that only some pixels run, the test that parts them.
    pub under: Table<Value, Option<Span>>,
}

impl Divergence {
    pub fn of(module: &Module) -> Divergence {
        let mut walk = Walk {
            module,
            found: Divergence::default(),
            variables: Table::default(),
            results: Table::default(),
            called_under: Table::default(),
            function: module.main(),
            tests: Vec::new(),
            labels: Table::default(),
            changed: false,
        };
        for _ in 0..MAX_ROUNDS {
            for function in module.reachable_functions().into_iter().rev() {
                walk.function = function;
                walk.block(&module[function].body, 0);
            }
            if !std::mem::take(&mut walk.changed) {
                break;
            }
        }
        walk.found
    }
}

#[derive(Clone, Copy, Default)]
struct Join {
    /// How many constructs hold it, with its own.
    level: usize,
    /// How many of [`Walk::tests`] were open before its construct.
    tests_before: usize,
    /// The test by which pixels arrive on different ways, or at different times.
    parted_by: Option<Span>,
}

/// Some pixels have jumped to the end of the construct at `level`, or of the function for 0.
#[derive(Clone, Copy)]
struct Escape {
    level: usize,
    test: Span,
}

fn furthest(a: Option<Escape>, b: Option<Escape>) -> Option<Escape> {
    a.into_iter().chain(b).min_by_key(|escape| escape.level)
}

struct Walk<'m> {
    module: &'m Module,
    found: Divergence,
    variables: Table<VariableId, bool>,
    results: Table<FunctionId, bool>,
    called_under: Table<FunctionId, Option<Span>>,
    function: FunctionId,
    /// The tests of this function that have parted the pixels at this point.
    tests: Vec<Span>,
    labels: Table<Label, Join>,
    /// Something has come to vary that this round may have passed already.
    changed: bool,
}

impl Walk<'_> {
    fn block(&mut self, block: &Block, level: usize) -> Option<Escape> {
        let (tests_before, mut escape) = (self.tests.len(), None);
        for stmt in &block.stmts {
            if let Stmt::Inst(value) = *stmt {
                self.inst(value);
            } else if let Some(own) = self.construct(stmt, level + 1) {
                self.tests.push(own.test);
                escape = furthest(escape, Some(own));
            }
        }
        escape = furthest(escape, self.exit(block.exit));
        self.tests.truncate(tests_before);
        escape
    }

    fn construct(&mut self, stmt: &Stmt, level: usize) -> Option<Escape> {
        let tests_before = self.tests.len();
        for label in stmt.labels() {
            self.labels[label].level = level;
            self.labels[label].tests_before = tests_before;
        }
        let test = match stmt {
            Stmt::Loop(repeat) => {
                self.exit(Exit::Jump(repeat.entry));
                self.labels[repeat.merge].parted_by
            }
            Stmt::If(_) if stmt.blocks().any(|arm| arm.exit == Exit::Discard) => None,
            _ => (stmt.tested().filter(|&test| self.found.varies[test]))
                .map(|test| self.module[test].span),
        };
        self.tests.extend(test);
        let mut escape = None;
        for block in stmt.blocks() {
            escape = furthest(escape, self.block(block, level));
        }
        self.tests.truncate(tests_before);
        let escape = escape.filter(|escape| escape.level < level);
        if let Stmt::Loop(repeat) = stmt {
            let parted_by = &mut self.labels[repeat.merge].parted_by;
            *parted_by = parted_by.or(escape.map(|escape| escape.test));
            self.changed |= *parted_by != test;
        }
        escape
    }

    fn exit(&mut self, exit: Exit) -> Option<Escape> {
        let module = self.module;
        match exit {
            Exit::Jump(edge) => {
                let join = &mut self.labels[module[edge].target];
                let test = self.tests[join.tests_before..].last().copied();
                join.parted_by = join.parted_by.or(test);
                let level = join.level;
                let params = &module[module[edge].target].params;
                for (&param, &arg) in params.iter().zip(&module[edge].args) {
                    let varies = test.is_some() || self.found.varies[arg];
                    self.changed |= raise(&mut self.found.varies[param], varies);
                }
                test.map(|test| Escape { level, test })
            }
            Exit::Return(result) => {
                let test = self.tests.last().copied();
                let varies = result.is_some_and(|own| test.is_some() || self.found.varies[own]);
                self.changed |= raise(&mut self.results[self.function], varies);
                test.map(|test| Escape { level: 0, test })
            }
            _ => None,
        }
    }

    fn inst(&mut self, value: Value) {
        let module = self.module;
        let operands = module.operands(value);
        let under = self.tests.first().copied();
        self.found.under[value] = under.or(self.called_under[self.function]);
        let mut varies = operands.iter().any(|&operand| self.found.varies[operand]);
        match module.op(value) {
            Op::Load => varies |= self.holds_varying(operands[0]),
            Op::Argument(param) => varies = self.variables[param],
            Op::Store(_) => self.write(module.root(operands[0]), varies || under.is_some()),
            Op::Call(callee) => {
                self.called_under[callee] = self.called_under[callee].or(self.found.under[value]);
                for (&param, &argument) in module[callee].params.iter().zip(operands) {
                    self.pass(param, argument);
                }
                varies = self.results[callee];
            }
            _ => {}
        }
        self.found.varies[value] = varies;
    }

    fn pass(&mut self, param: VariableId, argument: Value) {
        if !self.module.op(argument).is_place() {
            return self.write(param, self.found.varies[argument]);
        }
        let variable = self.module.root(argument);
        self.write(param, self.variables[variable]);
        self.write(variable, self.variables[param]);
    }

    fn write(&mut self, variable: VariableId, varies: bool) {
        self.changed |= raise(&mut self.variables[variable], varies);
    }

    fn holds_varying(&self, place: Value) -> bool {
        let module = self.module;
        let is_flat = |own: &Qualifiers| own.interpolation == Some(Interpolation::Flat);
        match module.op(place) {
            Op::Variable(id) if module[id].storage == Storage::Input => {
                !is_flat(&module[id].qualifiers)
                    && !PER_PRIMITIVE.iter().any(|&name| module[id].is(name))
            }
            Op::Variable(id) => self.variables[id],
            Op::FieldPlace(index) => {
                let whole = module.operand(place, 0);
                let field = &module.types.fields(module.ty(whole))[index as usize];
                !is_flat(&field.qualifiers) && self.holds_varying(whole)
            }
            _ => self.holds_varying(module.operand(place, 0)),
        }
    }
}

/// Sets `flag` if `wanted`, and says whether that is news.
fn raise(flag: &mut bool, wanted: bool) -> bool {
    wanted && !std::mem::replace(flag, true)
}
