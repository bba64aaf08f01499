//! Recognizes the loops and indices that WebGL 1 accepts. They are defined in Appendix A of ES
//! 1.00, sections 4 and 5.

use super::visit::each_stmt;
use super::{Exit, Loop, Module, Op, Stmt, Value, fold};
use crate::arena::Table;
use crate::language::{Fact, Math};
use crate::source::Span;

/// The most operations in an index expression. It is printed in full at each use, so it must stay
/// small.
const MAX_INDEX_SIZE: u32 = 64;

/// The relation `lesser < greater`, or `lesser <= greater` if it is not strict.
#[derive(Clone, Copy)]
pub struct Order {
    pub lesser: Value,
    pub greater: Value,
    pub is_strict: bool,
}

impl Module {
    /// What follows for two numbers if their comparison `test` has the result `holds`.
    pub fn ordering(&self, test: Value, holds: bool) -> Option<Order> {
        use Math::*;
        let (Op::Math(math), &[left, right]) = (self.op(test), self.operands(test)) else {
            return None;
        };
        let relation = if holds { math } else { math.opposite(false)? };
        let (lesser, greater) = match relation {
            Less | LessEqual => (left, right),
            Greater | GreaterEqual => (right, left),
            _ => return None,
        };
        Some(Order {
            lesser,
            greater,
            is_strict: matches!(relation, Less | Greater),
        })
    }

    /// The counter of a loop that can be printed as `for (int i = 0; i < 8; i += 2)`, with a
    /// constant start, limit and step.
    pub fn header_counter(&self, repeat: &Loop) -> Option<Value> {
        let (test, back) = (self.loop_test(repeat)?, self.back_edge(repeat)?);
        // Swizzles may come before the test, since they are printed inside their users.
        let is_swizzle = |stmt: &&Stmt| matches!(stmt, &&Stmt::Inst(value) if matches!(self.op(value), Op::Swizzle(_)));
        let start = repeat.body.stmts.iter().take_while(is_swizzle).count();
        let [Stmt::Inst(first), Stmt::If(guard), ..] = &repeat.body.stmts[start..] else {
            return None;
        };
        let &[Stmt::Inst(step)] = &repeat.continuing.stmts[..] else {
            return None;
        };
        let (Op::Math(comparison), &[counter, limit]) = (self.op(*first), self.operands(*first))
        else {
            return None;
        };
        let params = &self[repeat.header].params;
        let position = params.iter().position(|&param| param == counter)?;
        let ty = self.ty(counter);
        let is_negated = guard.then.exit == Exit::Jump(test.exit);
        let is_tested = *first == test.condition
            && comparison.is_comparison()
            && self.use_counts()[*first] == 1
            && (!is_negated || comparison.opposite(ty.is_float()).is_some());
        let is_stepped = self[back].args[position] == step
            && self.use_counts()[step] == 1
            && self.step_from(counter, step).is_some();
        let has_constant_ends = self.is_constant_expression(self[repeat.entry].args[position])
            && self.is_constant_expression(limit);
        // The counter is declared in the header, so the code after the loop cannot read it.
        let is_handed_out = self[test.exit].args.contains(&counter);
        (ty.is_scalar() && is_tested && is_stepped && has_constant_ends && !is_handed_out)
            .then_some(counter)
    }

    /// The spans of the loops that lack such a counter, if the version demands one.
    pub fn refused_loops(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        if !self.target.version.has(Fact::OnlyCountedLoops) {
            return spans;
        }
        for function in self.functions_with_loops() {
            each_stmt(&self[function].body, &mut |stmt| match stmt {
                Stmt::Loop(repeat) if self.header_counter(repeat).is_none() => {
                    spans.push(repeat.span);
                }
                _ => {}
            });
        }
        spans
    }

    /// Splits a scalar into another value and a constant that is added to it. The constant may be
    /// zero.
    pub fn as_sum(&self, value: Value) -> Option<(Value, f64)> {
        let number =
            |value: Value| Some(fold::number(self.scalar(value), self.constant(value)?[0]));
        let sum = match (self.op(value), self.operands(value)) {
            _ if !self.ty(value).is_scalar() => return None,
            (Op::Math(Math::Add), &[a, b]) => Some(a).zip(number(b)).or(Some(b).zip(number(a))),
            (Op::Math(Math::Sub), &[a, b]) => Some(a).zip(number(b).map(|number| -number)),
            _ => None,
        };
        sum.or(Some((value, 0.0)))
    }

    /// The constant expression that `next` adds to `counter` or takes from it.
    pub fn step_from(&self, counter: Value, next: Value) -> Option<Value> {
        let step = match (self.op(next), self.operands(next)) {
            (Op::Math(Math::Add | Math::Sub), &[value, step]) if value == counter => step,
            (Op::Math(Math::Add), &[step, value]) if value == counter => step,
            _ => return None,
        };
        self.is_constant_expression(step).then_some(step)
    }

    /// The size of each expression that is made of constants and loop counters alone, and so may be
    /// an index. Any other value has size 0.
    pub fn index_expression_sizes(&self) -> Table<Value, u32> {
        let mut sizes = Table::default();
        for function in self.functions_with_loops() {
            each_stmt(&self[function].body, &mut |stmt| match stmt {
                Stmt::Loop(repeat) => {
                    for counter in self.counters(repeat) {
                        sizes[counter] = 1;
                    }
                }
                &Stmt::Inst(value) => sizes[value] = self.index_size(value, &sizes).unwrap_or(0),
                _ => {}
            });
        }
        sizes
    }

    fn index_size(&self, value: Value, sizes: &Table<Value, u32>) -> Option<u32> {
        let op = self.op(value);
        if !op.is_move() && !matches!(op, Op::Math(_) | Op::Convert | Op::Select) {
            return None;
        }
        let mut total = 1;
        for &operand in self.operands(value) {
            let size = sizes[operand].max(self.is_constant_expression(operand).into());
            total += Some(size).filter(|&size| size > 0)?;
        }
        (total <= MAX_INDEX_SIZE).then_some(total)
    }
}
