//! Store-to-load forwarding and dead store elimination, for the variables that `mem2reg` cannot
//! promote. A load reuses the value that was last stored or loaded, and a store is removed if it is
//! overwritten before anything reads it.
//!
//! ```text
//! a[i] = x; a[i] = y; use(a[i])   =>   a[i] = y; use(y)
//! ```
//!
//! Nothing in between may access the same place, and neither access may be `volatile` or
//! `coherent`.

use super::Settings;
use crate::ir::{
    Action, Block, Effects, If, Loop, Mask, Module, Op, Rewrite, Rewriter, Stmt, Switch, Value,
    VariableId,
};
use crate::language::Storage;

/// Only so many places are remembered, which keeps the pass linear.
const REMEMBERED: usize = 32;

pub fn run(module: &mut Module, settings: &Settings) -> bool {
    let is_writable = |variable| !module.is_read_only(variable);
    let reads_memory = |&value: &Value| module.loaded(value).is_some_and(is_writable);
    let mut functions = module.reachable_functions();
    functions.retain(|&function| module.instructions_of(function).iter().any(reads_memory));
    let mut pass = Forward {
        minify: settings.minify,
        initializers: initializers(module),
        contents: Vec::new(),
        unread: Vec::new(),
    };
    Rewriter::new(module).run(&mut pass, &functions)
}

/// The first globals that `main` loads and that have an initializer. Without these, whether a position is
/// folded would depend on whether some later call writes the global, which keeps it from being promoted.
fn initializers(module: &Module) -> Vec<(VariableId, Value)> {
    let mut found = Vec::new();
    // The initializers of another compilation unit may run first, and write our globals.
    if module.has_external_calls() {
        return found;
    }
    for &value in module.instructions_of(module.main()) {
        if let Some(variable) = module.loaded(value)
            && module[variable].storage == Storage::Private
            && let Some(initializer) = module[variable].initializer
            && found.len() < REMEMBERED
            && !found.contains(&(variable, initializer))
        {
            found.push((variable, initializer));
        }
    }
    found
}

/// A value that a place is known to hold.
#[derive(Clone, Copy)]
struct Content {
    place: Value,
    value: Value,
    /// The effects of loading the place, which tell what can overwrite it.
    effects: Effects,
    reuse: Reuse,
}

/// Whether a load may be replaced by the whole value, or only by those of its parts that are
/// constants.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reuse {
    Whole,
    ConstantParts,
}

struct Forward {
    minify: bool,
    /// What globals hold when `main` starts.
    initializers: Vec<(VariableId, Value)>,
    contents: Vec<Content>,
    /// The stores of the current block that nothing can have seen yet.
    unread: Vec<Value>,
}

impl Forward {
    fn remember(&mut self, module: &Module, place: Value, value: Value, reuse: Reuse) {
        if self.contents.len() == REMEMBERED {
            self.contents.remove(0);
        }
        self.contents.push(Content {
            place,
            value,
            effects: module.load_effects(place),
            reuse,
        });
    }

    /// Forgets the contents of the places that these effects may overwrite.
    fn forget(&mut self, effects: &Effects) {
        self.contents
            .retain(|content| !effects.clobbers(&content.effects));
    }

    fn load(&mut self, r: &mut Rewriter, load: Value) -> Action {
        let place = r.operand(load, 0);
        let is_it = |content: &&Content| content.place == place && content.reuse == Reuse::Whole;
        if let Some(content) = self.contents.iter().find(is_it) {
            return Action::Replace(content.value);
        }
        // Constants are also forwarded from a store of the whole variable. Otherwise, whether a
        // position is folded would depend on whether a later `m[i] = ...` keeps `m` from being
        // promoted.
        if let Some(part) = self.stored_part(r, place)
            && r.constant(part).is_some()
        {
            return Action::Replace(part);
        }
        self.note_read(r, place);
        self.remember(r, place, load, Reuse::Whole);
        Action::Keep
    }

    /// The value of a column, element or field, if a constant or a constructor was stored in the
    /// whole.
    fn stored_part(&self, r: &mut Rewriter, place: Value) -> Option<Value> {
        let (index, base) = (r.fixed_index(place)?, r.operand(place, 0));
        let whole = match self.contents.iter().find(|content| content.place == base) {
            Some(content) => content.value,
            None => self.stored_part(r, base)?,
        };
        let ty = r.ty(whole);
        let count = r.types.part_count(ty).filter(|&count| index < count)?;
        match r.op(whole) {
            Op::Constant(_) => Some(r.part(whole, index)),
            Op::Construct if r.operands(whole).len() == count as usize => {
                Some(r.operand(whole, index as usize))
            }
            _ => None,
        }
    }

    fn note_read(&mut self, module: &Module, place: Value) {
        self.unread
            .retain(|&store| !may_overlap(module, module.operand(store, 0), place));
    }

    fn store(&mut self, r: &mut Rewriter, store: Value, mask: Mask) {
        let (place, value) = (r.operand(store, 0), r.operand(store, 1));
        let is_hidden = |earlier: &mut Value| {
            r.operand(*earlier, 0) == place
                && matches!(r.op(*earlier), Op::Store(m) if mask.covers(m))
        };
        for hidden in self.unread.extract_if(.., is_hidden).collect::<Vec<_>>() {
            let is_it = |stmt: &Stmt| matches!(stmt, Stmt::Inst(other) if *other == hidden);
            if let Some(position) = r.built().iter().rposition(is_it) {
                r.built().remove(position);
                r.changed = true;
            }
        }
        if self.unread.len() == REMEMBERED {
            self.unread.remove(0);
        }
        self.unread.push(store);
        self.contents
            .retain(|content| !may_overlap(r, content.place, place));
        // Reading a plain variable again costs nothing, whereas reusing the value would need a
        // second variable to hold it.
        let is_plain = self.minify || matches!(r.op(place), Op::Variable(_));
        let is_worth_it = r.constant(value).is_some() || (!is_plain && !r.is_floating(value));
        if mask == Mask::ALL && is_worth_it {
            self.remember(r, place, value, Reuse::Whole);
        } else if r.op(value) == Op::Construct && !r.ty(value).is_vector() {
            self.remember(r, place, value, Reuse::ConstantParts);
        }
    }

    /// Rewrites a construct. Afterwards, we only know the contents of the places that it cannot
    /// write.
    fn around(&mut self, r: &mut Rewriter, stmt: Stmt) {
        let effects = r.stmt_effects(&stmt);
        match stmt {
            Stmt::If(branch) => r.walk_if(self, *branch),
            Stmt::Switch(switch) => {
                // A case may be entered from the one before.
                self.forget(&effects);
                r.walk_switch(self, *switch);
            }
            Stmt::Loop(repeat) => {
                self.forget(&effects);
                // The loop may be waiting for another invocation to write to memory.
                self.forget(&Effects::OTHER_INVOCATIONS);
                r.walk_loop(self, *repeat);
            }
            Stmt::Inst(_) => {}
        }
        self.forget(&effects);
    }
}

impl Rewrite for Forward {
    fn start(&mut self, r: &mut Rewriter) {
        self.contents.clear();
        self.unread.clear();
        if r.function == r.main() {
            for (variable, initializer) in std::mem::take(&mut self.initializers) {
                let place = r.place_of(variable);
                self.remember(r, place, initializer, Reuse::Whole);
            }
        }
    }

    /// Notes the read in a load of `v[i]` whose index has become a constant. The rewriter folds
    /// that into a load of `v`, and does not show it to `inst`.
    fn skips(&mut self, r: &mut Rewriter, stmt: &Stmt) -> bool {
        if let Stmt::Inst(load) = *stmt
            && r.op(load) == Op::Load
            && let Some((vector, _)) = r.fixed_component(r.resolve(r.operand(load, 0)))
        {
            self.note_read(r, vector);
        }
        false
    }

    fn inst(&mut self, r: &mut Rewriter, value: Value) -> Action {
        let effects = r.effects(value);
        match r.op(value) {
            _ if effects.is_pure() => {}
            Op::Load if !effects.ordered => return self.load(r, value),
            Op::Store(mask) if !effects.ordered => self.store(r, value, mask),
            _ => {
                self.forget(&effects);
                self.unread.clear();
            }
        }
        Action::Keep
    }

    fn block(&mut self, r: &mut Rewriter, block: Block) -> Block {
        let outer = self.contents.clone();
        self.unread.clear();
        let block = r.walk_block(self, block);
        self.unread.clear();
        self.contents = outer;
        block
    }

    fn branch(&mut self, r: &mut Rewriter, branch: If) {
        self.around(r, Stmt::If(Box::new(branch)));
    }

    fn repeat(&mut self, r: &mut Rewriter, repeat: Loop) {
        self.around(r, Stmt::Loop(Box::new(repeat)));
    }

    fn switch(&mut self, r: &mut Rewriter, switch: Switch) {
        self.around(r, Stmt::Switch(Box::new(switch)));
    }
}

fn may_overlap(module: &Module, a: Value, b: Value) -> bool {
    let (first, second) = (module.root(a), module.root(b));
    if first != second {
        return module.is_memory(first) && module.is_memory(second);
    }
    // The elements of an array of blocks may be bound to the same buffer.
    let (element, ty) = (module.types.innermost(module[first].ty), module[first].ty);
    let differ = |(a, b): (&Option<u32>, &Option<u32>)| a.is_some() && b.is_some() && a != b;
    (module.is_block(element) && element != ty)
        || !path(module, a).iter().zip(&path(module, b)).any(differ)
}

/// The indices from a variable down to a place, where they are constants.
fn path(module: &Module, mut place: Value) -> Vec<Option<u32>> {
    let mut steps = Vec::new();
    while !matches!(module.op(place), Op::Variable(_)) {
        steps.insert(0, module.fixed_index(place));
        place = module.operand(place, 0);
    }
    steps
}
