//! Builds constructors.

use super::{Builder, Lane};
use crate::ir::{Op, Value, fold};
use crate::language::{Precision, Shape, Type};

impl Builder<'_> {
    /// See [`Op::Construct`] for what the parts may be.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.build(Op::Construct, ty, Precision::None, parts)
    }

    /// Builds a GLSL constructor of a scalar, vector or matrix from arguments that have been
    /// checked. As in GLSL, it may convert them, repeat a scalar, fill a diagonal, resize a matrix
    /// or drop extra components. Each argument comes with the precision at which it is converted.
    pub fn constructor(&mut self, shape: Shape, arguments: &[(Value, Precision)]) -> Value {
        let ty = Type::Basic(shape);
        if let [(matrix, precision)] = *arguments
            && ty.is_matrix()
            && self.ty(matrix).is_matrix()
        {
            let converted = self.convert(matrix, shape.scalar, precision);
            return self.build(Op::Resize, ty, precision, &[converted]);
        }
        let mut lanes = Vec::with_capacity(16);
        for &(argument, precision) in arguments {
            for column in self.columns(argument) {
                let converted = self.convert(column, shape.scalar, precision);
                lanes.extend_from_slice(&self.lanes_of(converted));
            }
        }
        let rows = shape.rows as usize;
        if let [scalar] = lanes[..] {
            lanes = vec![Lane::Constant(0); shape.components()];
            for (index, lane) in lanes.iter_mut().enumerate() {
                if !ty.is_matrix() || index / rows == index % rows {
                    *lane = scalar;
                }
            }
        }
        if !ty.is_matrix() {
            return self.gather(shape.scalar, &lanes[..rows]);
        }
        let columns = lanes.chunks(rows).take(shape.columns.into());
        let columns: Vec<Value> = columns.map(|run| self.gather(shape.scalar, run)).collect();
        self.construct(ty, &columns)
    }

    /// The columns of a matrix. For any other value, the list holds just that value.
    pub fn columns(&mut self, value: Value) -> Vec<Value> {
        match self.ty(value) {
            Type::Basic(shape) if shape.columns > 1 => {
                let columns = 0..u32::from(shape.columns);
                columns.map(|column| self.part(value, column)).collect()
            }
            _ => vec![value],
        }
    }

    pub(super) fn fold_construct(&mut self, construct: Value) -> Option<Value> {
        let ty = self.ty(construct);
        if ty.width().is_some() {
            return self.fold_vector(construct);
        }
        let all_are = |op| (self.operands(construct).iter()).all(|&part| self.op(part) == op);
        for op in [Op::Uninitialized, Op::Unused] {
            if all_are(op) {
                return Some(self.leaf(op, ty));
            }
        }
        self.reassembled(construct)
    }

    /// The original composite, if a constructor only puts its parts back together, as `S(s.a, s.b)`
    /// does.
    fn reassembled(&mut self, construct: Value) -> Option<Value> {
        let mut whole = None;
        for (index, &part) in self.operands(construct).iter().enumerate() {
            let access = match self.op(part) {
                Op::Unused => continue,
                Op::Load if self.is_read_only(self.root(self.operand(part, 0))) => {
                    self.operand(part, 0)
                }
                _ => part,
            };
            if self.fixed_index(access)? as usize != index {
                return None;
            }
            let base = self.operand(access, 0);
            if *whole.get_or_insert(base) != base || self.ty(base) != self.ty(construct) {
                return None;
            }
        }
        let whole = whole?;
        if self.op(whole).is_place() {
            Some(self.load(whole))
        } else {
            Some(whole)
        }
    }

    pub(super) fn fold_resize(&mut self, resize: Value) -> Option<Value> {
        let (source, ty) = (self.operand(resize, 0), self.ty(resize));
        if self.ty(source) == ty {
            return Some(source);
        }
        let op = self.op(source);
        if !op.is_missing() && !matches!(op, Op::Construct | Op::Constant(_)) {
            return None;
        }
        let columns = (0..ty.shape()?.columns).map(|column| self.resized_column(resize, column));
        let columns: Vec<Value> = columns.collect();
        Some(self.construct(ty, &columns))
    }

    pub(super) fn resized_column(&mut self, resize: Value, column: u8) -> Value {
        let (source, scalar) = (self.operand(resize, 0), self.scalar(resize));
        let mut lanes = match self.columns(source).get(column as usize) {
            Some(&vector) => self.lanes(vector),
            None => Vec::new(),
        };
        let rows = self.ty(resize).shape().map_or(0, |shape| shape.rows);
        for row in lanes.len() as u8..rows {
            let identity = fold::from_number(scalar, f64::from(row == column));
            lanes.push(Lane::Constant(identity));
        }
        self.gather(scalar, &lanes[..rows as usize])
    }
}
