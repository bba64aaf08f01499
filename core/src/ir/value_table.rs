//! A hash set of instructions that compares them by content. Entries can be removed newest first,
//! as when a block ends.

use super::{Module, Op, Value};
use crate::arena::{Handle, Pool};
use crate::language::Type;

#[derive(Clone, Copy, Debug)]
struct Entry {
    value: Value,
    hash: u32,
    /// The entry before this one in its bucket, counted from 1.
    previous: u32,
}

#[derive(Clone, Debug, Default)]
pub struct ValueTable {
    /// The newest entry of each bucket, counted from 1. The length is a power of two.
    buckets: Box<[u32]>,
    entries: Pool<usize, Entry>,
}

#[inline(always)]
fn mix(hash: u32, word: u32) -> u32 {
    let product = (hash ^ word).wrapping_mul(0x9E37_79B9);
    product ^ product >> 15
}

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

    pub fn find(&self, module: &Module, value: Value, hash: u32) -> Option<Value> {
        if self.buckets.is_empty() {
            return None;
        }
        let mut next = self.buckets[self.bucket(hash)];
        while next != 0 {
            let entry = self.entries[next as usize - 1];
            if entry.hash == hash && module.is_same(entry.value, value) {
                return Some(entry.value);
            }
            next = entry.previous;
        }
        None
    }

    pub fn insert(&mut self, value: Value, hash: u32) {
        if self.entries.len() >= self.buckets.len() {
            self.buckets = vec![0; (self.buckets.len() * 4).max(256)].into();
            let old = std::mem::take(&mut self.entries);
            for entry in old.slice(0, old.len()) {
                self.insert(entry.value, entry.hash);
            }
        }
        let bucket = self.bucket(hash);
        let newest = &mut self.buckets[bucket];
        self.entries.push(Entry {
            value,
            hash,
            previous: *newest,
        });
        *newest = self.entries.len() as u32;
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Forgets all but the `len` oldest entries.
    pub fn truncate(&mut self, len: usize) {
        while self.entries.len() > len {
            let newest = self.entries.len() - 1;
            let entry = self.entries[newest];
            self.entries.retract(newest);
            let bucket = self.bucket(entry.hash);
            self.buckets[bucket] = entry.previous;
        }
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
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
