//! From a syntax tree to IR: resolves names, checks types and qualifiers, and builds the code.
//!
//! Every GLSL variable becomes an IR variable that is loaded and stored; `opt` builds SSA later.
//! An error ends only the statement or declaration that it is in. What that would have declared
//! is poisoned, so that using it reports nothing more.

mod declare;
mod expr;
mod finish;
mod given;
mod hints;
mod names;
mod open;
mod operand;
mod report;
mod rules;
mod scope;
mod stmt;
mod switch;
#[cfg(test)]
mod tests;
mod vulkan;

pub use given::Given;

use std::rc::Rc;

use crate::arena::{SparseTable, Table};
use crate::diagnostic::{Allowance, Problem};
use crate::ir::{self, Builder, FunctionId, Module, Value, VariableId};
use crate::language::{Api, BuiltinFunction, ConstExpr, Feature, Name, StructId, Target};
use crate::limits;
use crate::source::Sources;
use crate::syntax::tree::At;
use crate::syntax::{Hint, Stop, Symbol, Unit};
use declare::{Declared, ImplicitSizes, StructSize};
use report::{Checked, Reported};
use rules::StageLayout;
use scope::Scopes;
use stmt::Body;

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings<'a> {
    /// Whether the stage is part of a complete program. No other compilation unit can then supply
    /// what it lacks.
    pub linked: bool,

    /// The API of the target. Only with a target may the stage be in Vulkan's dialect.
    pub translated_for: Option<Api>,
    /// The values from the option `uniforms`. Those that name specialization constants are used
    /// here.
    pub given: &'a [Given<'a>],
}

impl Settings<'_> {
    fn is_for_vulkan(&self) -> bool {
        self.translated_for == Some(Api::Vulkan)
    }

    /// Whether the stage must have all its functions and layouts. OpenGL can take those of a lone
    /// stage from another compilation unit.
    fn is_complete(&self) -> bool {
        self.linked || self.is_for_vulkan()
    }
}

#[derive(Debug)]
pub struct Lowered {
    pub module: Module,
    /// The global `const` variables that have constant expressions as their values.
    pub constants: Vec<(Name, Value)>,
    /// Where `#pragma shaderopt allow` silences a lint.
    pub allowances: Vec<Allowance>,
    pub warnings: Vec<Problem>,
}

pub fn lower(unit: &Unit, sources: &Sources, settings: Settings) -> Result<Lowered, Stop> {
    let mut module = Module::new(unit.header.target.clone());
    module.configurations = unit.configurations.clone();
    module.directives = unit.header.lines.clone();
    let mut allowances = Vec::new();
    for allowed in &unit.header.allowed {
        let (lint, span) = (allowed.lint, unit.span(allowed.code, sources));
        allowances.push(Allowance { lint, span });
    }
    let mut lowerer = Lowerer::new(&mut module, unit, sources, settings);
    lowerer.unit();
    if !lowerer.problems.is_empty() {
        return Err(Stop::Errors(lowerer.problems));
    }
    if let Some(test) = lowerer.scopes.path.forked() {
        return Err(Stop::Fork(test));
    }
    Ok(Lowered {
        constants: lowerer.constants,
        allowances,
        warnings: lowerer.warnings,
        module,
    })
}

struct Lowerer<'a> {
    b: Builder<'a>,
    unit: &'a Unit,
    sources: &'a Sources,
    target: &'a Target,
    settings: Settings<'a>,
    problems: Vec<Problem>,
    warnings: Vec<Problem>,

    scopes: Scopes,
    /// How deeply [`Lowerer::for_each_meaning`] is nested. The current code is lowered 2 to the
    /// power of this many times.
    splits: usize,
    usage: Table<VariableId, Usage>,
    struct_sizes: Table<StructId, StructSize>,
    /// The user's functions of each name.
    overloads: SparseTable<Symbol, Vec<FunctionId>>,
    functions: SparseTable<FunctionId, Option<Declared>>,
    builtin_overloads: SparseTable<Symbol, Option<Rc<[BuiltinFunction]>>>,
    /// The built-in variables that have been mentioned.
    builtins: Vec<VariableId>,
    /// The values behind symbolic array lengths.
    lengths: Vec<(Rc<ConstExpr>, Value)>,
    implicit: ImplicitSizes,
    layout: StageLayout,
    /// For each axis, the size of a work group if it is an expression over specialization constants.
    specialized_sizes: [Option<Value>; 3],
    unclaimed_hints: Vec<Hint>,
    references: vulkan::References,
    nonuniform: vulkan::NonUniform,

    /// The function that is being defined.
    body: Option<Body>,
    /// Initializers of globals, which run at the start of `main`.
    prologue: Vec<ir::Stmt>,
    constants: Vec<(Name, Value)>,
    /// The size of all constant arrays and structs so far, each of which is stored in full.
    constant_scalars: usize,
}

/// What the checks need to know about a variable beyond its declaration.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_const: bool,
    /// Whether it is an array of resources whose length the application chooses.
    is_runtime_sized: bool,
    /// Whether it holds a constant expression that is too long to be repeated at each use.
    is_constant: bool,
    /// An array with an element for each vertex of a primitive or patch.
    is_per_vertex: bool,
}

impl<'a> Lowerer<'a> {
    fn new(
        module: &'a mut Module,
        unit: &'a Unit,
        sources: &'a Sources,
        settings: Settings<'a>,
    ) -> Self {
        Lowerer {
            b: Builder::new(module),
            unit,
            sources,
            target: &unit.header.target,
            settings,
            problems: Vec::new(),
            warnings: Vec::new(),
            scopes: Scopes::new(&unit.header.target, &unit.configurations),
            splits: 0,
            usage: Table::default(),
            struct_sizes: Table::default(),
            overloads: SparseTable::default(),
            functions: SparseTable::default(),
            builtin_overloads: SparseTable::default(),
            builtins: Vec::new(),
            lengths: Vec::new(),
            implicit: ImplicitSizes::default(),
            layout: StageLayout::default(),
            specialized_sizes: [None; 3],
            references: Default::default(),
            nonuniform: Default::default(),
            unclaimed_hints: unit.header.hints.clone(),
            body: None,
            prologue: Vec::new(),
            constants: Vec::new(),

            constant_scalars: 0,
        }
    }

    fn unit(&mut self) {
        if self.check_stage().is_err() {
            return;
        }
        for declaration in &self.unit.declarations {
            let (_, code) = self.detached(|this| this.declaration(declaration));
            self.prologue.extend(code);
            if self.problems.len() >= limits::ERRORS {
                return self.problems.truncate(limits::ERRORS);
            }
            if self.scopes.path.forked().is_some() {
                return;
            }
        }
        if self.problems.is_empty() {
            self.finish();
        }
    }

    fn check_stage(&mut self) -> Checked<()> {
        let start = self.unit.start();
        Feature::of_stage(self.target.stage).map_or(Ok(()), |stage| self.require(stage, start))
    }

    /// Builds code into a list of its own, for the caller to place. The code must not jump out of
    /// it.
    fn detached<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (T, Vec<ir::Stmt>) {
        self.b.open();
        let result = build(self);
        (result, self.b.close().stmts)
    }

    /// Runs `build`. Its instructions get the span of `at`, unless it sets a narrower one.
    fn spanned<T>(&mut self, at: At, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.b.span;
        self.b.span = self.span(at);
        let result = build(self);
        self.b.span = outer;
        result
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.unit.symbols.text(symbol)
    }

    fn is_es(&self) -> bool {
        self.target.version.is_es()
    }
}
