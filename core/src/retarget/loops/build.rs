//! Builds new loops in the form that WebGL 1 accepts.

use crate::ir::{Builder, Loop, Module, Stmt, Value};
use crate::language::{Math, Precision, Type};

/// Builds one iteration from the counter and the result so far, and returns the new result.
type Body<'a> = &'a mut dyn FnMut(&mut Builder, Value, Option<Value>) -> Option<Value>;

/// Adds `for (int element = 0; element < length; element++)`. If the loop computes a result, `start`
/// gives its first value and its precision, and the final value is returned.
pub fn for_each_element(
    b: &mut Builder,
    length: u32,
    start: Option<(Value, Precision)>,
    body: Body,
) -> Option<Value> {
    let [header, next, merge] = [(); 3].map(|()| b.add_label());
    let [so_far, updated, result] = [header, next, merge].map(|label| {
        let (first, precision) = start?;
        let ty = b.ty(first);
        Some(b.add_param(label, ty, precision))
    });
    let precision = counter_precision(b, length);
    let counter = b.add_param(header, Type::INT, precision);
    b[counter].name = Some(b.name_only("element"));
    let args = start.map(|(first, _)| first).into_iter().chain([b.int(0)]);
    let entry = b.add_edge(header, args.collect());

    b.open();
    let length = b.int(length as i32);
    let is_inside = b.math(Math::Less, &[counter, length], precision);
    b.jump_unless(is_inside, merge, Vec::from_iter(so_far));
    let value = body(b, counter, so_far);
    let body = b.close_to(next, Vec::from_iter(value));

    b.open();
    let one = b.int(1);
    let step = b.math(Math::Add, &[counter, one], precision);
    let continuing = b.close_to(header, updated.into_iter().chain([step]).collect());
    b.push(Stmt::Loop(Box::new(Loop {
        entry,
        header,
        body,
        next,
        continuing,
        merge,
        span: b.span,
        max_iterations: None,
    })));
    result
}

/// The precision of a counter that goes up to `iterations`. A `mediump` integer reaches 1,024 on
/// every GPU. We avoid `highp` where we can, as a fragment stage may not have it.
pub fn counter_precision(module: &Module, iterations: u32) -> Precision {
    if module.has_highp_variable() || iterations >= 1000 {
        Precision::High
    } else {
        Precision::Medium
    }
}
