//! Lowers open conditionals: the `#if`s that are decided only at run time.
//!
//! One around statements becomes an `if` on [`Op::Open`], and each declaration records the arms
//! that it is in. If two arms give a constant different values, the code that uses it is lowered
//! once for each value. Any other difference between configurations asks for a *fork*: the stage is
//! compiled again, once for each arm.

use super::Lowerer;
use super::scope::Binding;
use crate::conditions::Condition;
use crate::ir::{Block, Exit, FunctionId, Op, Value, Variable, VariableId};
use crate::language::{BuiltIn, OpaqueClass, Precision, Stage, Storage, Type};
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
        // If an enclosing arm decides the test, no `if` is needed. If only the configuration set
        // decides it, the `if` stays, with one arm empty.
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

    /// Lowers some code once for each value that the constants in `at` can have. That avoids a
    /// fork.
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

    /// Lowers the test of an `if`. A test that differs between configurations is first stored in a
    /// temporary, so that they all share the arms.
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

    /// Lowers declarations under an `#if`. The `if` that this builds holds the initializers of
    /// globals.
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

    /// Returns whether this is one more overload of a function, which [`Self::bind_overloads`]
    /// binds. A second declaration of any other global name, except a constant's, asks for a fork,
    /// since later steps identify globals by name.
    pub(super) fn is_declared_in_parts(&self, name: Ident, binding: Binding) -> bool {
        if !self.b.has_open_arms || !self.scopes.is_global() {
            return false;
        }
        match (self.scopes.all_innermost(name.symbol).next(), binding) {
            (Some(Binding::Function), Binding::Function) => return true,
            (None, _) | (Some(Binding::Constant(_)), Binding::Constant(_)) => {}
            (Some(_), _) => self.scopes.path.fork_if_conditional(),
        }
        false
    }

    /// Binds a name to its functions, in all configurations in which one of its overloads is
    /// declared.
    pub(super) fn bind_overloads(&mut self, name: Ident) {
        let latest = self.scopes.all_innermost(name.symbol).next();
        if self.b.has_open_arms && matches!(latest, Some(Binding::Function)) {
            let overloads = self.overloads[name.symbol].iter();
            let each = overloads.map(|&function| self.declared(function).visible_if);
            let when = self.scopes.path.conditions.any(each);
            self.scopes.bind_if(name, Binding::Function, when);
        }
    }

    /// Gives a function its body. If two arms define the function, it gets both bodies, under an
    /// `if`.
    pub(super) fn add_body(&mut self, function: FunctionId, body: Block) {
        let earlier = std::mem::take(&mut self.b[function].body);
        if earlier.stmts.is_empty() && earlier.exit == Exit::Unreachable {
            self.b[function].body = body;
            return;
        }
        let elsewhere = self.scopes.path.elsewhere();
        let test = self.b.leaf(Op::Open(elsewhere), Type::BOOL);
        let merge = self.b.add_label();
        self.b.open();
        self.b.push_if(test, earlier, body, merge);
        self.b[function].body = self.b.close();
    }

    /// Forks unless each function is defined in all the configurations that call it, or in none of
    /// them.
    pub(super) fn fork_on_missing_definitions(&mut self) {
        let path = &self.scopes.path;
        for (id, function) in self.b.functions.iter() {
            let mut missing = self.declared(id).called_if;
            if function.has_body() {
                missing = path.conditions.without(missing, function.declared_if);
            }
            path.decide_or_fork(missing);
        }
    }

    /// Finds a variable that another arm of this scope declares exactly like `new`, and uses it in
    /// this arm too.
    pub(super) fn twin_in_other_arm(&mut self, name: Ident, new: VariableId) -> Option<VariableId> {
        if !self.b[new].is_conditional() {
            return None;
        }
        let shape = |id: VariableId| {
            let Variable { ty, storage, .. } = self.b[id];
            (ty, storage, &self.b[id].qualifiers, self.b[id].initializer)
        };
        let as_twin = |binding| match binding {
            Binding::Variable(old) if shape(old) == shape(new) => Some(old),
            _ => None,
        };
        let twin = self.scopes.all_innermost(name.symbol).find_map(as_twin)?;
        if self.usage[twin].is_const || self.scopes.innermost(name.symbol).is_some() {
            return None;
        }
        let when = self.or_here(self.b[twin].declared_if);
        self.b[twin].declared_if = when;
        self.scopes.bind_if(name, Binding::Variable(twin), when);
        Some(twin)
    }

    /// Forks if a declaration in an open arm affects other declarations, or if translation would
    /// have to split it.
    pub(super) fn note_declaration(&self, id: VariableId) {
        let (variable, stage) = (&self.b[id], self.target.stage);
        if !variable.is_conditional() {
            return;
        }
        let is_basic = variable.ty.shape().is_some();
        let is_independent = match variable.storage {
            Storage::Local | Storage::Private | Storage::Shared | Storage::Buffer => true,
            Storage::Uniform => match self.b.types.innermost(variable.ty) {
                Type::Opaque(opaque) => opaque.class != OpaqueClass::AtomicCounter,
                element => !matches!(element, Type::Subroutine(_)),
            },
            Storage::Input if stage == Stage::Vertex => variable.ty.is_float(),
            Storage::Input => is_basic,
            Storage::Output => is_basic && stage != Stage::Fragment,
            _ => false,
        };
        if !is_independent || self.mention_matters(id) {
            self.scopes.path.fork_if_conditional();
        }
    }

    pub(super) fn note_mention(&mut self, id: VariableId) {
        if matches!(self.b[id].storage, Storage::Input) {
            self.b[id].used_if = self.or_here(self.b[id].used_if);
        }
        if self.b.has_open_arms && self.mention_matters(id) {
            self.scopes.path.fork_if_conditional();
        }
    }

    /// Whether merely mentioning a variable has an effect, even in code that does not run. A
    /// mention can size an array, make the stage run for each sample, or replace the default depth.
    fn mention_matters(&self, id: VariableId) -> bool {
        let (types, variable) = (&self.b.types, &self.b[id]);
        match (variable.storage, variable.builtin) {
            (_, Some(BuiltIn::Position | BuiltIn::FragColor)) | (Storage::Buffer, _) => false,
            (Storage::Output, Some(_)) => true,
            _ => {
                self.b.is_per_sample(id) || types.contains(variable.ty, &|ty| types.is_unsized(ty))
            }
        }
    }
}
