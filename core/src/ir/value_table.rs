//! A hash set of instructions that compares them by content. Entries can be removed newest first,
//! as when a block ends.

use super::{Module, Op, Value};
use crate::arena::{Handle, HashIndex, mix};
use crate::language::Type;

#[derive(Clone, Debug, Default)]
pub struct ValueTable(HashIndex);

/// A hash of a type. It need not tell all types apart.
#[inline(always)]
fn type_code(ty: Type) -> u32 {
    match ty {
        Type::Basic(shape) => {
            u32::from_le_bytes([shape.scalar as u8, shape.rows, shape.columns, 0])
        }
        Type::Struct(id) => id.index() as u32,
        _ => 0,
    }
}

impl ValueTable {
    pub fn hash(module: &Module, value: Value) -> u32 {
        let mut hash = match module.op(value) {
            Op::Math(math) => 16 + math as u32,
            Op::Variable(variable) | Op::Argument(variable) => mix(1, variable.index() as u32),
            Op::Field(index) | Op::FieldPlace(index) => mix(2, index),
            Op::Swizzle(swizzle) => mix(3, swizzle.lanes()[0].into()),
            Op::Call(function) => mix(4, function.index() as u32),
            Op::Constant(_) | Op::Construct => mix(5, type_code(module.ty(value))),
            Op::Uninitialized => mix(6, type_code(module.ty(value))),
            Op::Unused => mix(7, type_code(module.ty(value))),
            _ => 0,
        };
        if let Some(scalars) = module.constant(value) {
            for &bits in scalars {
                hash = mix(hash, bits as u32 ^ (bits >> 32) as u32);
            }
        }
        let (operands, mut index) = (module.operands(value), 0);
        while index < operands.len() {
            hash = mix(hash, operands[index].index() as u32);
            index += 1;
        }
        hash
    }

    #[inline(always)]
    pub fn find(&self, module: &Module, value: Value, hash: u32) -> Option<Value> {
        let is_same = |known| module.is_same(Value::from_index(known), value);
        self.0.find(hash, &is_same).map(Value::from_index)
    }

    #[inline(always)]
    pub fn insert(&mut self, value: Value, hash: u32) {
        self.0.insert(hash, value.index());
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Forgets all but the `len` oldest entries.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }
}

impl Module {
    /// Whether two instructions are the same operation on the same operands.
    pub fn is_same(&self, a: Value, b: Value) -> bool {
        let (first, second) = (&self[a], &self[b]);
        match (first.op, second.op) {
            (Op::Constant(_), Op::Constant(_)) => {
                first.ty == second.ty && self.constant(a) == self.constant(b)
            }
            (Op::Variable(first), Op::Variable(second)) => first == second,
            _ => {
                first.op == second.op
                    && first.ty == second.ty
                    && first.precision == second.precision
                    && (first.op != Op::Copy || first.exactness == second.exactness)
                    && self.operands(a) == self.operands(b)
            }
        }
    }
}
