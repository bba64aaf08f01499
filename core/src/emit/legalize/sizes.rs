//! The driver sizes a built-in array such as `gl_ClipDistance` by the highest index in the text.
//! Where that index was optimized away and the size shows, the last element is mentioned again.
//!
//! A declaration would not do: an array without one may still grow to fit another stage.

use crate::ir::visit::each_inst;
use crate::ir::{LastElement, Module, Op, Rewrite, Rewriter, Value};
use crate::language::Storage;

pub fn keep_builtin_sizes(module: &mut Module) {
    let mut lost = std::mem::take(&mut module.last_elements);
    if lost.is_empty() {
        return;
    }
    let mut measured = Vec::new();
    for function in module.reachable_functions() {
        each_inst(
            &module[function].body,
            &mut |value| match module.op(value) {
                Op::ElementPlace => lost.retain(|last| !is_place_of(module, value, last)),
                Op::ArrayLength => measured.push(module.root(module.operand(value, 0))),
                _ => {}
            },
        );
    }
    lost.retain(|last| {
        module[last.variable].storage == Storage::Output || measured.contains(&last.variable)
    });
    if !lost.is_empty() {
        let main = module.main();
        Rewriter::new(module).rewrite(&mut Mention(lost), main);
    }
}

fn is_place_of(module: &Module, element: Value, last: &LastElement) -> bool {
    let is_its_array = match module.op(module.operand(element, 0)) {
        Op::Variable(_) => last.member.is_none(),
        Op::FieldPlace(member) => last.member == Some(member),
        _ => false,
    };
    is_its_array
        && module.root(element) == last.variable
        && module.fixed_index(element) == Some(last.index)
}

struct Mention(Vec<LastElement>);

impl Rewrite for Mention {
    fn start(&mut self, r: &mut Rewriter) {
        for last in &self.0 {
            let mut array = r.place_of(last.variable);
            if let Some(member) = last.member {
                // The first vertex stands for all.
                if !r.is_block(r.ty(array)) {
                    array = r.part(array, 0);
                }
                array = r.part(array, member);
            }
            let element = r.part(array, last.index);
            r.mention(element);
        }
    }
}
