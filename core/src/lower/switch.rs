//! `switch` statements.

use super::operand::Operand;
use super::{Checked, Lowerer};
use crate::arena::Map;
use crate::ir::{Bits, Case, Exit, Op, Value};
use crate::language::{Feature, Math, Type};
use crate::syntax::tree::{At, Expr, Stmt, StmtKind};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CaseLabel {
    Default,
    Known(Bits),
    /// An expression over limits, such as `gl_MaxDrawBuffers - 1`.
    OfDriver(Value),
}

impl Lowerer<'_> {
    pub(super) fn switch(&mut self, selector: &Expr, body: &[Stmt]) -> Checked<()> {
        let at = selector.at;
        let selector = self.value(selector)?;
        let selector = self.promoted(selector);
        if selector.ty != Type::INT && selector.ty != Type::UINT {
            let ty = self.show(selector.ty);
            let message = format!("a `switch` takes an `int` or a `uint`, not {ty}");
            return self.error(at, message);
        }
        match body {
            [first, ..] if !is_label(first) => {
                // In each configuration, the first statement may still be a label.
                if let StmtKind::Open(open) = &first.kind {
                    self.scopes.path.decide_or_fork(open.test);
                }
                self.error(first.at, "a `switch` must start with a label")?
            }
            [.., last] if is_label(last) => {
                self.error(last.at, "a statement must follow the last label")?
            }
            _ => {}
        }
        let merge = self.b.add_label();
        let outer = self.body().break_to.replace(merge);
        self.body().control_depth += 1;
        self.scopes.enter();
        let mut seen = Map::default();
        let mut labels = Vec::new();
        let mut cases = Vec::new();
        let mut groups = body.chunk_by(|a, b| is_label(a) || !is_label(b)).peekable();
        while let Some(group) = groups.next() {
            let count = group.iter().take_while(|&stmt| is_label(stmt)).count();
            self.b.open();
            for label in &group[..count] {
                let label = self.label(label, selector.ty, &mut seen);
                labels.extend(label.map(|label| (cases.len(), label)));
            }
            self.statements(&group[count..]);
            if groups.peek().is_some() {
                self.b.exit(Exit::FallThrough);
            }
            cases.push(Case {
                values: Vec::new(),
                is_default: false,
                body: self.b.close_to(merge, Vec::new()),
            });
        }
        self.scopes.leave();
        self.body().control_depth -= 1;
        self.body().break_to = outer;
        let selector = self.dispatch(selector, &labels, &mut cases);
        self.b.push_switch(selector, cases, merge);
        Ok(())
    }

    fn label(
        &mut self,
        statement: &Stmt,
        ty: Type,
        seen: &mut Map<CaseLabel, At>,
    ) -> Checked<CaseLabel> {
        let label = match &statement.kind {
            StmtKind::Case(Some(expr)) => self.case_value(expr, ty)?,
            _ => CaseLabel::Default,
        };
        let Some(earlier) = seen.insert(label, statement.at) else {
            return Ok(label);
        };
        let problem = self.problem(statement.at, "this `switch` has the same label twice");
        self.report(problem.label(self.span(earlier), "first used here"))
    }

    fn case_value(&mut self, expr: &Expr, ty: Type) -> Checked<CaseLabel> {
        let operand = self.integer_expression(expr, "a label")?;
        if operand.ty != ty && !self.target.accepts(Feature::IntToUint) {
            return self.mismatch(ty, operand.ty, expr.at);
        }
        match self.integer_of(operand) {
            Some(number) => Ok(CaseLabel::Known(Bits::from(number as u32))),
            None if self.b.is_constant_expression(operand.value) => {
                Ok(CaseLabel::OfDriver(operand.value))
            }
            None => self.driver_only(expr.at),
        }
    }

    /// Gives each label to the case at its position, and returns what to switch on.
    ///
    /// The IR has only numbers as labels. If the driver decides one, the cases are numbered from
    /// zero instead, and `?:` finds the number.
    fn dispatch(
        &mut self,
        selector: Operand,
        labels: &[(usize, CaseLabel)],
        cases: &mut [Case],
    ) -> Value {
        let is_renumbered =
            (labels.iter()).any(|(_, label)| matches!(label, CaseLabel::OfDriver(_)));
        let mut chosen = selector.value;
        if is_renumbered {
            chosen = self.b.int(cases.len() as i32);
        }
        for &(position, label) in labels {
            let case = &mut cases[position];
            let value = match label {
                CaseLabel::Default => {
                    case.is_default = true;
                    continue;
                }
                CaseLabel::Known(bits) if !is_renumbered => {
                    case.values.push(bits);
                    continue;
                }
                CaseLabel::Known(bits) => self.b.add_constant(selector.ty, &[bits]),
                CaseLabel::OfDriver(value) => value,
            };
            case.values = vec![position as Bits];
            // selector == label ? position : chosen
            let (scalar, precision) = (self.b.scalar(selector.value), selector.precision);
            let operands = [selector.value, self.b.convert(value, scalar, precision)];
            let is_equal = self.b.math(Math::Equal, &operands, precision);
            let operands = [is_equal, self.b.int(position as i32), chosen];
            chosen = self.b.build(Op::Select, Type::INT, precision, &operands);
        }
        chosen
    }
}

fn is_label(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::Case(_))
}
