//! Declarations that take the name of a built-in function, as `uniform float step;` does.

use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::ir::visit::each_inst;
use crate::ir::{FunctionKind, Module, Op, Value};
use crate::language::{Behavior, Fact, Name, OpaqueClass, is_reserved};
use crate::lower::{Checked, Lowerer};
use crate::source::Span;

impl Lowerer<'_> {
    /// Records the built-in functions that a declaration hides. Code above the declaration may
    /// still call one, and the back end then wraps that call in a function.
    pub(in crate::lower) fn note_hidden_builtins(&mut self) -> Checked<()> {
        let mut hiding = lasting_names(&self.b, self.span(self.unit.start()));
        hiding.retain(|(name, _)| !name.starts_with("gl_") && is_reserved(name));
        for (name, span) in hiding {
            if needs_direct_call(&self.b, &name) {
                let message = format!(
                    "`{name}` cannot name both a declaration and the built-in function that is called above it"
                );
                let problem = Problem::error(message).at(span);
                return self.report(problem.help("rename the declaration").unsupported());
            }
            self.b.hidden_builtins.push(name);
        }
        Ok(())
    }
}

/// The global names that the output may have to keep. `start` stands in where no span is known.
fn lasting_names(module: &Module, start: Span) -> Vec<(Name, Span)> {
    let mut names = Vec::new();
    for id in module.interface() {
        let declared = module.global_names(id).into_iter();
        names.extend(declared.map(|name| (name, module[id].span)));
    }
    for (_, definition) in module.types.structs.iter() {
        names.push((definition.name.clone(), start));
    }
    // The author's own functions are renamed, unless another compilation unit can see them.
    for (_, function) in module.functions.iter() {
        if function.kind != FunctionKind::Defined {
            names.push((function.name.clone(), start));
        }
    }
    names
}

/// Whether a call cannot go through a wrapper. A wrapper's result is no constant expression, and ES
/// 1.00 does not allow it in an index.
fn needs_direct_call(module: &Module, name: &str) -> bool {
    let calls = |value| matches!(module.op(value), Op::Math(math) if math.is_called(name));
    let mut found = module.floating_values().any(calls);
    let mut is_fed: Table<Value, bool> = Table::default();
    for (_, function) in module.functions.iter() {
        each_inst(&function.body, &mut |value| {
            let operands = module.operands(value);
            is_fed[value] = calls(value) || operands.iter().any(|&operand| is_fed[operand]);
            found |= match module.op(value) {
                Op::Intrinsic(intrinsic) => {
                    intrinsic.is_called(name) && resists_wrapping(module, value, intrinsic.behavior)
                }
                Op::Element | Op::ElementPlace => {
                    module.target.version.has(Fact::OnlyCountedIndices) && is_fed[operands[1]]
                }
                _ => false,
            };
        });
    }
    found
}

/// Whether an intrinsic cannot be called from a wrapper. Inputs, buffer memory and some images lose
/// their meaning as parameters, and a barrier may have to be in `main`.
fn resists_wrapping(module: &Module, call: Value, behavior: Behavior) -> bool {
    use Behavior::*;
    let types = &module.types;
    let is_image = |&operand: &Value| types.is_opaque(module.ty(operand), OpaqueClass::Image);
    matches!(behavior, Interpolate | ReadsMemory | WritesMemory | Barrier)
        || module.operands(call).iter().any(is_image)
}
