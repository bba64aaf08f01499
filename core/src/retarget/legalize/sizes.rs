//! The driver sizes a built-in array such as `gl_ClipDistance` by the highest index in the text. If
//! that index was optimized away and the size matters, this adds a statement such as
//! `(gl_ClipDistance[3]);`, which changes no value.
//!
//! Redeclaring the array with a size would not do, since an array without one may still grow to fit
//! another stage.

use crate::ir::{Builder, LastElement, Module, Op, Value};
use crate::language::Storage;
use crate::opt::Settings;

pub fn run(module: &mut Module, _: &Settings) -> bool {
    let mut lost = std::mem::take(&mut module.last_elements);
    if lost.is_empty() {
        return false;
    }
    let mut measured = Vec::new();
    for &value in module.instructions() {
        match module.op(value) {
            Op::ElementPlace => lost.retain(|last| !is_place_of(module, value, last)),
            Op::ArrayLength => measured.push(module.root(module.operand(value, 0))),
            _ => {}
        }
    }
    lost.retain(|last| {
        module[last.variable].storage == Storage::Output || measured.contains(&last.variable)
    });
    if !lost.is_empty() {
        module.prepend(|b| lost.iter().for_each(|last| mention(b, last)));
    }
    !lost.is_empty()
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

fn mention(b: &mut Builder, last: &LastElement) {
    let mut array = b.place_of(last.variable);
    if let Some(member) = last.member {
        // In `gl_in`, it is enough to mention the first vertex.
        if !b.is_block(b.ty(array)) {
            array = b.part(array, 0);
        }
        array = b.part(array, member);
    }
    let element = b.part(array, last.index);
    b.mention(element);
}
