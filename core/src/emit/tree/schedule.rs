//! Decides which values are printed inside their users, as `a * b` is in `c = a * b + 1.0`.
//!
//! Printing a value inside its user moves the computation to the user's statement. We move a value
//! that has one use, in the block that defines it, and a value that costs nothing to repeat. No
//! effect in between may conflict with the move.

use super::totals::Pressure;
use super::{Hints, Printing};
use crate::arena::Table;
use crate::ir::{Block, Effects, Exit, Label, Module, Op, Stmt, Value};
use crate::language::Math;
use crate::limits;

/// An expression that the author named keeps its own statement if it has at least this many
/// characters.
const LONG_NAMED: u32 = 72;
/// No expression gets more characters than this, as some drivers recurse over it.
const LONG: u32 = 1000;
/// No operation moves past more effects than this, as each has to be checked.
const MOST_PASSED: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// It gets a statement that assigns it to a variable.
    #[default]
    Variable,
    /// It gets a statement for its effect, and nothing uses its value.
    Effect,
    Inline,
    Dropped,
}

#[derive(Default)]
pub struct Schedule {
    placements: Table<Value, Placement>,
    totals: Table<Value, Option<Value>>,
}

impl Schedule {
    pub fn of(module: &Module, hints: &Hints, minify: bool) -> Schedule {
        let mut scheduler = Scheduler {
            module,
            hints,
            minify,
            schedule: Schedule::default(),
            positions: Table::default(),
            uses: Table::default(),
            lengths: Table::default(),
            depths: Table::default(),
            pressure: Pressure::default(),
            events: Vec::new(),
            loops: Vec::new(),
            loop_starts: Table::default(),
            position: 0,
        };
        for function in module.reachable_functions() {
            let body = &module[function].body;
            scheduler.events.clear();
            scheduler.pressure.start_function();
            scheduler.number(body);
            scheduler.place_block(body, 0);
            for &value in module.instructions_of(function) {
                scheduler.break_up(value);
            }
        }
        scheduler.schedule
    }

    /// The running total (see `totals`) whose variable a value should be assigned to.
    pub fn total(&self, value: Value) -> Option<Value> {
        self.totals[value]
    }

    pub fn placement(&self, value: Value) -> Placement {
        self.placements[value]
    }

    pub fn is_inline(&self, module: &Module, value: Value) -> bool {
        module.is_floating(value) || self.placements[value] == Placement::Inline
    }
}

/// A summary of the places where a value would be printed.
#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    /// The depth of the deepest block that uses it.
    depth: u32,
    /// The position of the last statement that uses it.
    statement: u32,
    /// What the value reads must stay unchanged up to this position. For an argument, that is the
    /// position of its call, wherever the call ends up.
    reach: u32,
    /// Whether some use is in an arm of `?:`, or on the right of `&&` or `||`.
    is_conditional: bool,
    /// Whether some use is in a loop that the value is defined outside of.
    is_in_loop: bool,
}

struct Scheduler<'a> {
    module: &'a Module,
    hints: &'a Hints,
    minify: bool,
    schedule: Schedule,
    positions: Table<Value, u32>,
    uses: Table<Value, Uses>,
    lengths: Table<Value, u32>,
    /// How many operations are printed inside each other.
    depths: Table<Value, u32>,
    pressure: Pressure,
    /// The effects of the function's impure operations, with their positions.
    events: Vec<(u32, Effects)>,
    /// The first and last positions of the loops around the current one.
    loops: Vec<(u32, u32)>,
    loop_starts: Table<Label, u32>,
    position: u32,
}

impl Scheduler<'_> {
    /// Gives each statement and exit the next position.
    fn number(&mut self, block: &Block) {
        for stmt in &block.stmts {
            self.position += 1;
            if let Stmt::Inst(value) = *stmt {
                self.positions[value] = self.position;
                let effects = self.module.effects(value);
                if !effects.is_pure() {
                    self.events.push((self.position, effects));
                }
                continue;
            }
            let start = self.position;
            for inner in stmt.blocks() {
                self.number(inner);
                if !matches!(stmt, Stmt::Loop(_)) || !matches!(inner.exit, Exit::Jump(_)) {
                    self.note_departure(inner.exit, stmt);
                }
            }
            if let Stmt::Loop(repeat) = stmt {
                self.loop_starts[repeat.header] = start;
            }
        }
        self.position += 1;
    }

    /// Records a jump out of a construct. Like a `discard`, it skips what follows, so the same
    /// operations may not move past it.
    fn note_departure(&mut self, exit: Exit, construct: &Stmt) {
        if self.module.jump_target(exit) != construct.merge() {
            let mut effects = Effects::NONE;
            effects.ends = true;
            self.events.push((self.position, effects));
        }
    }

    /// Walks backwards, so that every use of a value is known when it is reached.
    fn place_block(&mut self, block: &Block, depth: u32) {
        self.use_in_statement(self.module.exit_values(&block.exit), depth);
        self.position -= 1;
        for stmt in block.stmts.iter().rev() {
            match stmt {
                Stmt::Inst(value) => self.place(*value, depth),
                _ => self.place_construct(stmt, depth),
            }
            self.position -= 1;
        }
    }

    fn place_construct(&mut self, stmt: &Stmt, depth: u32) {
        let outer_loops = self.loops.len();
        if let Stmt::Loop(repeat) = stmt {
            self.loops
                .push((self.loop_starts[repeat.header], self.position));
        }
        for inner in stmt.blocks().rev() {
            self.place_block(inner, depth + 1);
        }
        self.loops.truncate(outer_loops);
        self.use_in_statement(self.module.direct_uses(stmt), depth);
    }

    fn use_in_statement(&mut self, values: &[Value], depth: u32) {
        for &value in values {
            self.add_uses(value, self.here(depth));
        }
    }

    fn here(&self, depth: u32) -> Uses {
        Uses {
            count: 1,
            depth,
            statement: self.position,
            reach: self.position,
            is_conditional: false,
            is_in_loop: false,
        }
    }

    fn add_uses(&mut self, value: Value, mut more: Uses) {
        if self.module.is_floating(value) {
            return;
        }
        let defined = self.positions[value];
        if let Some((_, end)) = self.loops.iter().find(|(start, _)| *start > defined) {
            more.reach = more.reach.max(end + 1);
            more.is_in_loop = true;
        }
        let uses = &mut self.uses[value];
        uses.count = uses.count.saturating_add(more.count);
        uses.depth = uses.depth.max(more.depth);
        uses.statement = uses.statement.max(more.statement);
        uses.reach = uses.reach.max(more.reach);
        uses.is_conditional |= more.is_conditional;
        uses.is_in_loop |= more.is_in_loop;
    }

    fn place(&mut self, value: Value, depth: u32) {
        let (uses, effects) = (self.uses[value], self.module.effects(value));
        let placement = match uses.count {
            0 if effects.is_observable() => Placement::Effect,
            0 => Placement::Dropped,
            _ if self.can_inline(value, depth, &effects) => Placement::Inline,
            _ => Placement::Variable,
        };
        self.schedule.placements[value] = placement;
        let mut passed_on = match placement {
            Placement::Dropped => return,
            Placement::Inline => uses,
            Placement::Variable | Placement::Effect => self.here(depth),
        };
        if effects.is_observable() {
            passed_on.reach = self.position;
        }
        let op = self.module.op(value);
        let is_lazy = matches!(op, Op::Select | Op::Math(Math::And | Math::Or));
        for &operand in self.module.operands(value) {
            self.add_uses(operand, passed_on);
            passed_on.is_conditional |= is_lazy;
        }
    }

    fn can_inline(&self, value: Value, depth: u32, effects: &Effects) -> bool {
        let (op, uses) = (self.module.op(value), self.uses[value]);
        if self.hints[value] == Printing::Held
            || matches!(op, Op::Copy | Op::Argument(_) | Op::Uninitialized)
        {
            return false;
        }
        let is_sole_use = uses.count == 1 && uses.depth == depth;
        if !is_sole_use && !self.is_free(value) {
            return false;
        }
        if effects.is_observable() {
            let blocks = |other: &Effects| other.is_observable() || effects.conflicts_with(other);
            return !uses.is_conditional && !self.passes(uses.statement, &blocks);
        }
        // Another invocation may change memory, so reading it in each iteration could give another
        // value.
        if effects.reads_memory() && uses.is_in_loop {
            return false;
        }
        if effects.convergent {
            let blocks = |other: &Effects| other.ends || other.clobbers(effects);
            return !uses.is_conditional && !self.passes(uses.reach, &blocks);
        }
        effects.is_pure() || !self.passes(uses.reach, &|other| other.clobbers(effects))
    }

    /// Whether `test` is true for some effect between here and `end`, or there are too many to
    /// check.
    fn passes(&self, end: u32, test: &dyn Fn(&Effects) -> bool) -> bool {
        let first = self.events.partition_point(|(at, _)| *at <= self.position);
        let between = self.events[first..].iter().take_while(|(at, _)| *at < end);
        (between.enumerate()).any(|(passed, (_, effects))| passed == MOST_PASSED || test(effects))
    }

    /// Whether a value only names a part of something, so that repeating it computes nothing again.
    fn is_free(&self, value: Value) -> bool {
        let module = self.module;
        match module.op(value) {
            Op::FieldPlace(_) | Op::ElementPlace | Op::Field(_) | Op::Swizzle(_) => true,
            Op::Element => module.is_floating(module.operand(value, 1)),
            Op::Load => {
                module.is_fixed_place(module.operand(value, 0)) && !module.effects(value).ordered
            }
            Op::Construct => module.operand_count(value) == 1 && module.ty(value).is_vector(),
            _ => self.hints[value] == Printing::Repeated,
        }
    }

    fn make_statement(&mut self, value: Value) {
        self.schedule.placements[value] = Placement::Variable;
        self.pressure.note_statement(value, self.positions[value]);
    }

    fn should_update(&self, user: Value, operand: Value) -> bool {
        !self.minify
            && self.uses[operand].count == 1
            && self.uses[user].count > 0
            && self.schedule.totals[user].is_none()
            && self.hints[operand] != Printing::Repeated
            && self.hints[user] != Printing::Repeated
            && (self.pressure).is_total(self.module, operand, self.positions[operand], user)
    }

    /// Gives long operands and running totals statements of their own after all, which is always
    /// safe.
    fn break_up(&mut self, value: Value) {
        let module = self.module;
        let is_nested = !matches!(module.op(value), Op::Store(_) | Op::Copy);
        // WebGL limits nesting, and counts two levels for each block around an expression.
        let taken = self.uses[value].depth / 2;
        let deepest = limits::PRINTED_DEPTH.saturating_sub(taken).max(4);
        let mut length = 4;
        let mut depth = 0;
        for &operand in module.operands(value) {
            let is_inline = self.schedule.placements[operand] == Placement::Inline;
            let is_named = module[operand].name.is_some() && !self.minify;
            let limit = if is_named { LONG_NAMED } else { LONG };
            let can_stand_alone = !module.op(operand).is_place()
                && self.hints[operand] != Printing::Repeated
                && !module.ty(operand).is_aggregate();
            let is_large = self.lengths[operand] > limit || self.depths[operand] >= deepest;
            if is_inline && is_nested && can_stand_alone && is_large {
                self.make_statement(operand);
            }
            if self.should_update(value, operand) {
                self.make_statement(operand);
                self.schedule.placements[value] = Placement::Variable;
                self.schedule.totals[value] = Some(operand);
            }
            let is_inline = self.schedule.placements[operand] == Placement::Inline;
            self.pressure
                .note_operand(module, value, operand, is_inline);
            if is_inline {
                length += self.lengths[operand];
                depth = depth.max(self.depths[operand]);
            } else {
                length += 5;
            }
        }
        if self.schedule.placements[value] == Placement::Variable {
            self.make_statement(value);
        }
        self.depths[value] = depth + 1;
        self.lengths[value] = length.min(2 * LONG);
    }
}
