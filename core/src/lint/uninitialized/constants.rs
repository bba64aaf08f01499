//! Constant propagation for scalars, which tells the interpreter that some paths are never taken.
//!
//! ```text
//! for (int i = 0; i < n; i++)
//!   if (i == 0) sum = x; else sum += x;      the first iteration takes the first arm
//! ```

use super::interpreter::{Interpreter, find};
use super::value::Uninitialized;
use crate::ir::fold::Operand;
use crate::ir::{Bits, Op, Value, VariableId};
use crate::language::Storage;

impl Interpreter<'_> {
    /// The value of a scalar at this point, if it is known.
    pub(super) fn constant(&self, value: Value) -> Option<Bits> {
        match self.module.constant(value) {
            Some(&[bits]) if self.module.ty(value).is_scalar() => Some(bits),
            _ => self.constants[value],
        }
    }

    /// Notes the value of an instruction that has just been interpreted, or the one that it stores.
    pub(super) fn propagate(&mut self, value: Value) {
        let module = self.module;
        let operands = module.operands(value);
        let variable = operands.first().map(|&place| module.op(place));
        self.constants[value] = match (module.op(value), variable) {
            (Op::Load, Some(Op::Variable(id))) => match *find(&self.state, id) {
                Uninitialized::Constant(bits) => Some(bits),
                _ => None,
            },
            (Op::Store(_), Some(Op::Variable(id))) => return self.assign(id, operands[1]),
            (Op::Math(_) | Op::Convert, _) if module.ty(value).is_scalar() => self.fold(value),
            _ => None,
        };
    }

    /// Notes the value of a variable that has just been assigned `source`, if that is known.
    pub(super) fn assign(&mut self, id: VariableId, source: Value) {
        use Storage::{Local, Parameter, Private};
        let is_tracked = matches!(self.module[id].storage, Local | Parameter(_) | Private);
        if let Some(bits) = self
            .constant(source)
            .filter(|_| self.tracks_constants && is_tracked)
        {
            self.set(id, Uninitialized::Constant(bits));
        }
    }

    fn fold(&self, value: Value) -> Option<Bits> {
        let (module, values) = (self.module, self.module.operands(value));
        let known = values
            .iter()
            .map(|&operand| Some([self.constant(operand)?]));
        let known: Vec<[Bits; 1]> = known.collect::<Option<_>>()?;
        let operands = values.iter().zip(&known);
        let operands = operands.map(|(&operand, bits)| Operand {
            ty: module.ty(operand),
            bits,
        });
        Some(module.fold_as(value, module.ty(value), &Vec::from_iter(operands))?[0])
    }
}
