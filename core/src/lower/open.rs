//! Open conditionals.
//!
//! One around statements becomes an `if` on [`Op::Open`], and each declaration notes the arms that it
//! stands in. Code that names a constant of one arm is read as if it stood in both. Whatever would
//! differ between hosts in another way asks for a fork.

use super::Lowerer;
use super::scope::Binding;
use crate::conditions::Condition;
use crate::ir::{Block, Exit, FunctionId, Op, Value, Variable, VariableId};
use crate::language::{BuiltIn, OpaqueClass, Precision, Sampling, Stage, Storage, Type};
use crate::syntax::tree::{At, Declaration, Ident, IfTest, Open};

/// How deep [`Lowerer::for_each_meaning`] may nest, as each level doubles the code in it.
const MOST_SPLITS: usize = 5;

impl Lowerer<'_> {
    pub(super) fn open_branch<T>(&mut self, open: &Open<Vec<T>>, lower: fn(&mut Self, &[T])) {
        self.in_both_arms(open.test, &|this, holds| lower(this, open.arm(holds)));
    }

    fn in_both_arms(&mut self, test: Condition, lower: &dyn Fn(&mut Self, bool)) {
        let path = &self.scopes.path;
        let decided = path.decide(test);
        // An arm around it may have decided it. If only the outcome has, its other arm stays empty.
        if let Some(holds) = decided
            && path.conditions.arm(path.condition, test, holds) == path.condition
        {
            return lower(self, holds);
        }
        self.b.has_open_arms = true;
        let merge = self.b.add_label();
        let [then, otherwise] = [true, false].map(|holds| {
            let outer = self.scopes.path.enter(test, holds);
            self.b.open();
            if decided != Some(!holds) {
                lower(self, holds);
            }
            self.scopes.path.condition = outer;
            self.b.close_to(merge, Vec::new())
        });
        let test = self.b.leaf(Op::Open(test), Type::BOOL);
        self.b.push_if(test, then, otherwise, merge);
    }

    /// Lowers some code once for each value that the constants in `at` have, which spares a fork.
    pub(super) fn for_each_meaning(&mut self, at: At, lower: &dyn Fn(&mut Self)) {
        let Some(test) = self.split_of(at) else {
            return lower(self);
        };
        self.splits += 1;
        self.in_both_arms(test, &|this, _| this.for_each_meaning(at, lower));
        self.splits -= 1;
    }

    /// A test on which the value of a constant in `at` depends.
    fn split_of(&self, at: At) -> Option<Condition> {
        if !self.b.has_open_arms || self.splits == MOST_SPLITS {
            return None;
        }
        let mut names = self.unit.names(at);
        names.find_map(|name| self.scopes.constant_for_some(name))
    }

    /// One that differs between hosts is computed first, so that they share the arms.
    pub(super) fn if_test(&mut self, test: &IfTest) -> Value {
        if let IfTest::Plain(expr) = test
            && self.split_of(expr.at).is_none()
        {
            return self.test(expr);
        }
        let result = self.b.temporary(Type::BOOL, Precision::None);
        self.store_test(test, result);
        self.b.load_variable(result)
    }

    fn store_test(&mut self, test: &IfTest, result: VariableId) {
        match test {
            IfTest::Plain(expr) => self.for_each_meaning(expr.at, &|this| {
                let value = this.test(expr);
                this.b.store_variable(result, value);
            }),
            IfTest::Open(open) => self.in_both_arms(open.test, &|this, holds| {
                this.store_test(open.arm(holds), result);
            }),
        }
    }

    /// The branch holds the initializers of globals.
    pub(super) fn open_declarations(&mut self, open: &Open<Vec<Declaration>>) {
        self.open_branch(open, |this, declarations| {
            for declaration in declarations {
                this.declaration(declaration);
            }
        });
    }

    pub(super) fn or_here(&self, condition: Condition) -> Condition {
        let path = &self.scopes.path;
        path.conditions.or(condition, path.condition)
    }

    /// Whether this is one more overload, which [`Self::bind_overloads`] binds. Any other global
    /// name but a constant's has one declaration, so that the later steps can go by it.
    pub(super) fn is_declared_in_parts(&self, name: Ident, binding: Binding) -> bool {
        if !self.b.has_open_arms || !self.scopes.is_global() {
            return false;
        }
        match (self.scopes.all_own(name.symbol).next(), binding) {
            (Some(Binding::Function), Binding::Function) => return true,
            (None, _) | (Some(Binding::Constant(_)), Binding::Constant(_)) => {}
            (Some(_), _) => self.scopes.path.fork_if_conditional(),
        }
        false
    }

    /// A name stands for functions wherever one of its overloads is declared.
    pub(super) fn bind_overloads(&mut self, name: Ident) {
        let latest = self.scopes.all_own(name.symbol).next();
        if self.b.has_open_arms && matches!(latest, Some(Binding::Function)) {
            let overloads = self.overloads[name.symbol].iter();
            let each = overloads.map(|&function| self.declared(function).visible_if);
            let when = self.scopes.path.conditions.any(each);
            self.scopes.bind_if(name, Binding::Function, when);
        }
    }

    /// A function that two arms define is one function, which tells them apart.
    pub(super) fn add_body(&mut self, function: FunctionId, body: Block) {
        let earlier = std::mem::take(&mut self.b[function].body);
        if earlier.stmts.is_empty() && earlier.exit == Exit::Unreachable {
            self.b[function].body = body;
            return;
        }
        let test = self
            .b
            .leaf(Op::Open(self.scopes.path.elsewhere()), Type::BOOL);
        let merge = self.b.add_label();
        self.b.open();
        self.b.push_if(test, earlier, body, merge);
        self.b[function].body = self.b.close();
    }

    /// Forks unless each function is defined for all the hosts that call it, or for none.
    pub(super) fn settle_definitions(&mut self) {
        let path = &self.scopes.path;
        for (id, function) in self.b.functions.iter() {
            let defined = if function.has_body() {
                function.declared_if
            } else {
                Condition::NEVER
            };
            path.decide_or_fork(
                path.conditions
                    .without(self.declared(id).called_if, defined),
            );
        }
    }

    /// The variable that another arm of this scope declares just like `new`. It serves here too.
    pub(super) fn twin_in_other_arm(&mut self, name: Ident, new: VariableId) -> Option<VariableId> {
        if !self.b[new].is_conditional() {
            return None;
        }
        let shape = |own: &Variable| (own.ty, own.storage, own.qualifiers.clone(), own.initializer);
        let twin = self
            .scopes
            .all_own(name.symbol)
            .find_map(|binding| match binding {
                Binding::Variable(old) if shape(&self.b[old]) == shape(&self.b[new]) => Some(old),
                _ => None,
            })?;
        if self.usage[twin].is_const || self.scopes.own(name.symbol).is_some() {
            return None;
        }
        let when = self.or_here(self.b[twin].declared_if);
        self.b[twin].declared_if = when;
        self.scopes.bind_if(name, Binding::Variable(twin), when);
        Some(twin)
    }

    /// Forks for a declaration that affects others, or that translation takes apart.
    pub(super) fn note_declaration(&self, id: VariableId) {
        let (variable, stage) = (&self.b[id], self.target.stage);
        if !variable.is_conditional() {
            return;
        }
        let is_basic = variable.ty.shape().is_some();
        let is_independent = match variable.storage {
            Storage::Local | Storage::Private | Storage::Shared | Storage::Buffer => true,
            Storage::Uniform => {
                !self
                    .b
                    .types
                    .is_opaque(variable.ty, OpaqueClass::AtomicCounter)
                    && !matches!(self.b.types.innermost(variable.ty), Type::Subroutine(_))
            }
            Storage::Input if stage == Stage::Vertex => variable.ty.is_float(),
            Storage::Input => is_basic,
            Storage::Output => is_basic && stage != Stage::Fragment,
            _ => false,
        };
        if !is_independent || self.is_mention_felt(variable) {
            self.scopes.path.fork_if_conditional();
        }
    }

    pub(super) fn note_mention(&mut self, id: VariableId) {
        if matches!(self.b[id].storage, Storage::Input) {
            self.b[id].used_if = self.or_here(self.b[id].used_if);
        }
        if self.b.has_open_arms && self.is_mention_felt(&self.b[id]) {
            self.scopes.path.fork_if_conditional();
        }
    }

    /// Whether it matters that the text mentions a variable, even in code that does not run: it
    /// sizes an array, sets the sample rate, or takes the place of a default such as the depth.
    fn is_mention_felt(&self, variable: &Variable) -> bool {
        let types = &self.b.types;
        let members = types.fields(types.innermost(variable.ty));
        let mut qualifiers = members
            .iter()
            .map(|own| &own.qualifiers)
            .chain([&variable.qualifiers]);
        match (variable.storage, variable.builtin) {
            (_, Some(BuiltIn::Position | BuiltIn::FragColor)) => false,
            (_, Some(BuiltIn::SampleID | BuiltIn::SamplePosition)) => true,
            (Storage::Output, Some(_)) => true,
            (Storage::Buffer, _) => false,
            _ => {
                types.contains(variable.ty, &|ty| types.is_unsized(ty))
                    || qualifiers.any(|own| own.sampling == Some(Sampling::Sample))
            }
        }
    }
}
