//! `?:`, `&&`, `||` and `^^`. An operand that may not run gets a branch of its own.

use crate::ir::{self, Label, VariableId};
use crate::language::{Feature, Math, Precision, Type};
use crate::lower::operand::Operand;
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, BinaryOp, Expr, ExprKind};

/// An operand, and the code that must run only if it is chosen.
struct Arm {
    operand: Operand,
    code: Vec<ir::Stmt>,
}

impl Arm {
    fn without_code(operand: Operand) -> Arm {
        let code = Vec::new();
        Arm { operand, code }
    }
}

impl Lowerer<'_> {
    pub(super) fn logical(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Checked<Operand> {
        let left = self.condition(left);
        let right = match op {
            BinaryOp::Xor => self.condition(right).map(Arm::without_code),
            _ => self.arm(right, Self::condition),
        };
        let (left, right) = (left?, right?);
        let is_constant = left.is_constant && right.operand.is_constant;
        if right.code.is_empty() {
            let math = match op {
                BinaryOp::And => Math::And,
                BinaryOp::Or => Math::Or,
                _ => Math::NotEqual,
            };
            let operands = [left.value, right.operand.value];
            let value = self.b.math(math, &operands, Precision::None);
            return Ok(Operand::new(value, Type::BOOL, left.precision, is_constant));
        }
        let value = self.b.boolean(op == BinaryOp::Or);
        let decided = Arm::without_code(Operand { value, ..left });
        let (then, otherwise) = if op == BinaryOp::Or {
            (decided, right)
        } else {
            (right, decided)
        };
        Ok(Operand {
            is_constant,
            ..self.choose(left, then, otherwise, Type::BOOL)
        })
    }

    pub(super) fn conditional(
        &mut self,
        test: &Expr,
        then: &Expr,
        otherwise: &Expr,
        at: At,
    ) -> Checked<Operand> {
        let test = self.condition(test);
        let then = self.arm(then, Self::value);
        let otherwise = self.arm(otherwise, Self::value);
        let (test, then, otherwise) = (test?, then?, otherwise?);
        let (a, b) = (then.operand.ty, otherwise.operand.ty);
        let ty = match (self.converts(b, a), self.converts(a, b)) {
            (true, _) => a,
            (_, true) => b,
            _ => {
                let (a, b) = (self.show(a), self.show(b));
                return self.error(at, format!("the two sides of `:` differ: {a} and {b}"));
            }
        };
        if matches!(ty, Type::Array(_)) {
            self.require(Feature::ArrayValues, at)?;
        }
        Ok(self.choose(test, then, otherwise, ty))
    }

    fn arm(
        &mut self,
        expr: &Expr,
        lower: fn(&mut Self, &Expr) -> Checked<Operand>,
    ) -> Checked<Arm> {
        if is_plain(expr) {
            return lower(self, expr).map(Arm::without_code);
        }
        let (operand, code) = self.detached(|this| lower(this, expr));
        operand.map(|operand| Arm { operand, code })
    }

    fn choose(&mut self, test: Operand, then: Arm, otherwise: Arm, ty: Type) -> Operand {
        let precision = then.operand.precision.max(otherwise.operand.precision);
        let is_constant =
            test.is_constant && then.operand.is_constant && otherwise.operand.is_constant;
        let needs_no_branch = then.code.is_empty() && otherwise.code.is_empty() && ty != Type::Void;
        let value = if needs_no_branch && (is_constant || !ty.is_aggregate()) {
            let then = self.as_type(then.operand, ty);
            let otherwise = self.as_type(otherwise.operand, ty);
            self.b.select(test.value, then, otherwise)
        } else {
            let result = (ty != Type::Void).then(|| self.b.temporary(ty, precision));
            let merge = self.b.add_label();
            let nothing = then.operand.value;
            let then = self.arm_block(then, result, merge);
            let otherwise = self.arm_block(otherwise, result, merge);
            self.b.push_if(test.value, then, otherwise, merge);
            result.map_or(nothing, |result| self.b.load_variable(result))
        };
        Operand::new(value, ty, precision, is_constant)
    }

    fn arm_block(&mut self, arm: Arm, result: Option<VariableId>, merge: Label) -> ir::Block {
        self.b.open();
        *self.b.built() = arm.code;
        if let Some(result) = result {
            let value = self.as_type(arm.operand, self.b[result].ty);
            self.b.store_variable(result, value);
        }
        self.b.close_to(merge, Vec::new())
    }

    fn as_type(&mut self, operand: Operand, ty: Type) -> ir::Value {
        match ty {
            Type::Basic(shape) if operand.ty != ty => self.converted(operand, shape.scalar).value,
            _ => operand.value,
        }
    }
}

/// Whether evaluating `expr` is free and harmless.
fn is_plain(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(_) | ExprKind::Literal(_) => true,
        ExprKind::Field(base, _) => is_plain(base),
        _ => false,
    }
}
