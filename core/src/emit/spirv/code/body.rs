//! The function that is being encoded, and the ways to add an instruction to it.

use spirv::{GlslStd450Op, Op, StorageClass};

use super::Pointer;
use super::control::Join;
use crate::arena::{Map, SparseTable, Table};
use crate::emit::spirv::words::{Code, Id, words, words_of};
use crate::emit::spirv::{Encoder, Typed};
use crate::ir::{Label, Value, VariableId};
use crate::language::Type;

#[derive(Default)]
pub struct Body {
    /// The local variables, which must all stand at the start of the first block.
    pub(super) variables: Code,
    pub(super) code: Code,
    /// The label of the current basic block.
    pub block: Id,
    /// If the current block is a loop's header, the operands of the `OpLoopMerge` that must come just
    /// before its branch.
    pub(super) loop_merge: Option<Vec<u32>>,
    /// Whether instructions are turned into specialization constants instead.
    pub is_constant: bool,
    /// Whether the current value is computed for a `precise` variable.
    pub(super) is_precise: bool,
    pub(super) values: Table<Value, Option<Id>>,
    pub(super) joins: SparseTable<Label, Join>,
    /// The pointer of each local variable and parameter. A texture that is passed together with a
    /// sampler has two.
    pub(super) pointers: SparseTable<VariableId, Vec<Pointer>>,
    /// The value that each `in` or `inout` parameter had when the function was entered.
    pub(super) arguments: Table<VariableId, Id>,
    /// The local variable that holds a constant array, so that it can be indexed.
    pub(super) tables: Vec<(Id, Pointer)>,
    /// The results that can be used again, by the words of their instruction.
    reusable: Map<Vec<u32>, Id>,
    /// The result of the last instruction.
    pub(super) last_result: Id,
}

impl Encoder<'_> {
    /// Adds an instruction that has no result.
    pub fn effect(&mut self, op: Op, operands: &[u32]) {
        self.body.code.add(op, operands, &[]);
    }

    /// Adds an instruction whose result has the SPIR-V type `ty`.
    pub(super) fn instruction(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        if self.body.is_constant {
            return self.constant_instruction(op, ty, operands);
        }
        let id = self.writer.id();
        self.body.code.add(op, &words![ty, id], operands);
        self.body.last_result = id;
        id
    }

    /// Adds an instruction that computes a value of the IR type `ty`.
    pub(super) fn compute(&mut self, op: Op, ty: Type, operands: &[u32]) -> Typed {
        let type_id = self.ty(ty);
        Typed {
            id: self.instruction(op, type_id, operands),
            ty,
        }
    }

    /// Adds an instruction of the set `GLSL.std.450`.
    pub(super) fn standard(&mut self, op: GlslStd450Op, ty: Id, operands: &[Id]) -> Id {
        let set = self.writer.import("GLSL.std.450");
        self.instruction(
            Op::ExtInst,
            ty,
            &[&words![set, op], &words_of(operands)[..]].concat(),
        )
    }

    /// Like [`Encoder::instruction`], but it reuses the result of an equal instruction that
    /// dominates this point. That is right only for one that reads no memory and rounds nothing.
    pub(super) fn reuse(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let key = [&words![op, ty], operands].concat();
        self.remember(key, &mut |this| this.instruction(op, ty, operands))
    }

    /// The result of `encode`, which runs only if it has not run for `key` in the current scope.
    pub(super) fn remember(
        &mut self,
        key: Vec<u32>,
        encode: &mut dyn FnMut(&mut Self) -> Id,
    ) -> Id {
        if self.body.is_constant {
            return encode(self);
        }
        if let Some(&id) = self.body.reusable.get(&key) {
            return id;
        }
        let id = encode(self);
        self.body.reusable.insert(key, id);
        id
    }

    /// Encodes something that may not run, and then forgets its results, as they do not dominate
    /// the code that follows.
    pub(super) fn scoped(&mut self, encode: &mut dyn FnMut(&mut Self)) {
        let count = self.body.reusable.len();
        encode(self);
        self.body.reusable.truncate(count);
    }

    /// Declares a local variable, which starts with the constant `initializer` if there is one.
    pub(super) fn local(&mut self, ty: Type, initializer: Option<Id>) -> Pointer {
        self.require_arithmetic(ty);
        let (pointee, id) = (super::Pointee::local(ty), self.writer.id());
        let head = words![self.pointer_to(pointee), id, StorageClass::Function];
        self.body
            .variables
            .add(Op::Variable, &head, &words_of(initializer.as_slice()));
        Pointer::new(id, pointee)
    }

    pub(super) fn start_block(&mut self, label: Id) {
        self.effect(Op::Label, &words![label]);
        self.body.block = label;
    }

    /// Ends the current block with a branch that opens no construct.
    pub(super) fn branch(&mut self, op: Op, operands: &[u32]) {
        if let Some(merge) = self.body.loop_merge.take() {
            self.effect(Op::LoopMerge, &merge);
        }
        self.effect(op, operands);
    }

    /// Starts a new block if the current one is a loop's header. A header must end in a plain
    /// branch, so this comes before anything else that ends a block.
    pub(super) fn leave_header(&mut self) {
        if self.body.loop_merge.is_some() {
            let next = self.writer.id();
            self.branch(Op::Branch, &words![next]);
            self.start_block(next);
        }
    }
}
