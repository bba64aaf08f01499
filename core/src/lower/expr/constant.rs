//! Constant integer expressions, some of which only the driver can evaluate.

use crate::ir::{Op, Value, fold};
use crate::language::{ConstExpr, ConstKind, Length, Scalar, Type};
use crate::lower::operand::Operand;
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, BinaryOp, Expr, ExprKind};
use std::rc::Rc;

impl Lowerer<'_> {
    /// Lowers a constant integer expression. `what` names it in an error, as "the size of an
    /// array".
    pub(in crate::lower) fn integer_expression(
        &mut self,
        expr: &Expr,
        what: &str,
    ) -> Checked<Operand> {
        let operand = self.detached(|this| this.value(expr)).0?;
        if operand.ty != Type::INT && operand.ty != Type::UINT {
            return self.error(
                expr.at,
                format!("{what} must be an integer, not {}", self.show(operand.ty)),
            );
        }
        if !operand.is_constant {
            return self.error(expr.at, format!("{what} must be a constant expression"));
        }
        Ok(operand)
    }

    pub(in crate::lower) fn integer_of(&self, operand: Operand) -> Option<i64> {
        Some(fold::integer(
            operand.ty.scalar()?,
            self.b.evaluate_constant(operand.value)?[0],
        ) as i64)
    }

    pub(in crate::lower) fn driver_only<T>(&mut self, at: At) -> Checked<T> {
        let problem = self.problem(
            at,
            "the value of this constant is undefined, or known only to the driver",
        );
        self.report(problem.unsupported())
    }

    pub(in crate::lower) fn array_length(&mut self, size: &Expr) -> Checked<Length> {
        let operand = self.integer_expression(size, "the size of an array")?;
        let is_sequence = matches!(size.kind, ExprKind::Binary(BinaryOp::Comma, ..));
        self.ensure(
            !is_sequence,
            size.at,
            "the size of an array cannot be a sequence",
        )?;
        let length = match self.integer_of(operand) {
            Some(..=0) => self.error(size.at, "the size of an array must be greater than zero")?,
            Some(count @ ..=0x7FFF_FFFF) => match self.const_expr(operand.value) {
                Some(expression) if self.b.constant(operand.value).is_none() => {
                    let default = self
                        .b
                        .evaluate_with(operand.value, |constant| constant.default);
                    let (count, default) = (
                        count as u32,
                        default.map_or(count as i32, |bits| bits[0] as i32).max(1) as u32,
                    );
                    Length::Specialized {
                        expression: expression.into(),
                        count,
                        default,
                    }
                }
                _ => Length::Known(count as u32),
            },
            Some(_) => self.error(size.at, "the size of an array must fit in an `int`")?,
            None => Length::Symbolic(self.over_limits(operand, size.at)?),
        };
        if let Length::Symbolic(expression) | Length::Specialized { expression, .. } = &length {
            let value = self
                .b
                .convert(operand.value, Scalar::Int, operand.precision);
            self.lengths.push((expression.clone(), value));
        }
        Ok(length)
    }

    /// A constant that depends on `gl_Max*` limits.
    pub(in crate::lower) fn over_limits(
        &mut self,
        operand: Operand,
        at: At,
    ) -> Checked<Rc<ConstExpr>> {
        match self.const_expr(operand.value) {
            Some(expression) if !expression.limits().is_empty() => Ok(expression.into()),
            _ => self.driver_only(at),
        }
    }

    /// A length as a constant expression.
    pub(super) fn symbolic_value(&mut self, length: &Length) -> Option<Value> {
        match length {
            Length::Known(length) => Some(self.b.int(*length as i32)),
            Length::Unsized => None,
            Length::Symbolic(expression) | Length::Specialized { expression, .. } => {
                match expression.kind {
                    ConstKind::Limit(limit) if limit.find(self.target).is_some() => {
                        Some(self.b.leaf(Op::Limit(limit), Type::INT))
                    }
                    _ => Some(
                        self.lengths
                            .iter()
                            .find(|(known, _)| known == expression)?
                            .1,
                    ),
                }
            }
        }
    }

    /// The tree of a constant expression, if a type or a layout can hold it.
    fn const_expr(&self, value: Value) -> Option<ConstExpr> {
        let ty = self.b.ty(value);
        let kind = match self.b.op(value) {
            Op::Constant(_) if matches!(ty, Type::INT | Type::UINT) => {
                ConstKind::Literal(self.b.constant_integer(value)?)
            }
            Op::Constant(_) => ConstKind::Literal(self.b.constant_bool(value)?.into()),
            Op::Limit(limit) => ConstKind::Limit(limit),
            Op::Specialization(id) => ConstKind::Specialization(self.b[id].name.clone()),
            Op::Math(math) if ty.is_scalar() => ConstKind::Math(math),
            Op::Swizzle(swizzle) => ConstKind::Swizzle(swizzle.lanes().to_vec()),
            Op::Convert | Op::Construct => ConstKind::Construct,
            Op::Select => ConstKind::Select,
            _ => return None,
        };
        let operands = self
            .b
            .operands(value)
            .iter()
            .map(|&operand| self.const_expr(operand));
        Some(ConstExpr {
            kind,
            shape: ty.shape()?,
            operands: operands.collect::<Option<_>>()?,
        })
    }
}
