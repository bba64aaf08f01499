//! The layout of transform feedback buffers: GLSL 4.4.2.1.

use std::collections::HashMap;

use super::claims::{Claim, overlaps};
use crate::diagnostic::Problem;
use crate::ir::{Global, Module, VariableId};
use crate::language::{Layout, LayoutName, Name, Scalar, Storage, Type, Types};
use crate::link::interface::value_type;
use crate::source::Span;

/// Nothing that is captured overlaps, or passes the one stride that its buffer has.
pub fn check(module: &Module) -> Vec<Problem> {
    let mut buffers = Buffers::default();
    let mut current = 0;
    for global in &module.globals {
        match *global {
            Global::Layout(Storage::Output, ref layout, _) => {
                current = layout.value(LayoutName::XfbBuffer).unwrap_or(current);
                buffers.note_stride(current, layout, Span::NONE);
            }
            Global::Variable(id) if module[id].storage == Storage::Output => {
                buffers.add(module, id, current);
            }
            _ => {}
        }
    }
    let mut problems = Vec::new();
    if let Some(mut conflict) = buffers.conflict {
        if conflict.labels.is_empty() {
            conflict = conflict.label(module[module.main()].span, "in this stage");
        }
        problems.push(conflict);
    }
    problems.extend(overlaps(&buffers.captured, |a, b| {
        Some(a.claim.clash(&b.claim, "transform feedback offset"))
    }));
    for Captured { claim, alignment } in &buffers.captured {
        let end = claim.range.end;
        let message = match buffers.strides.get(&claim.space) {
            Some(&(stride, _)) if end > stride => {
                format!("ends at byte {end}, past the `xfb_stride` of {stride}")
            }
            Some(&(stride, _)) if stride % alignment != 0 => {
                format!("needs an `xfb_stride` that is a multiple of {alignment}, not {stride}")
            }
            _ => continue,
        };
        problems.push(Problem::error(format!("`{}` {message}", claim.name)).at(claim.span));
    }
    problems
}

struct Captured {
    /// In bytes. Its space is the buffer.
    claim: Claim,
    alignment: i64,
}

impl AsRef<Claim> for Captured {
    fn as_ref(&self) -> &Claim {
        &self.claim
    }
}

#[derive(Default)]
struct Buffers {
    /// The first stride of each buffer. That of a default layout has no span.
    strides: HashMap<i64, (i64, Span)>,
    captured: Vec<Captured>,
    conflict: Option<Problem>,
}

impl Buffers {
    fn note_stride(&mut self, buffer: i64, layout: &Layout, span: Span) {
        let Some(stride) = layout.value(LayoutName::XfbStride) else {
            return;
        };
        let (first, other) = *self.strides.entry(buffer).or_insert((stride, span));
        if first != stride {
            let message =
                format!("buffer {buffer} has an `xfb_stride` of {first}, and of {stride}");
            let problem = Problem::error(message).at(span);
            self.conflict
                .get_or_insert(problem.label(other, "the first one"));
        }
    }

    /// A block with an offset captures all its members in order, and one without only those that
    /// have their own. Of an array of blocks, this is the first element.
    fn add(&mut self, module: &Module, id: VariableId, default: i64) {
        let types = &module.types;
        let variable = &module[id];
        let layout = &variable.qualifiers.layout;
        let buffer = layout.value(LayoutName::XfbBuffer).unwrap_or(default);
        let mut next = layout.value(LayoutName::XfbOffset);
        let mut capture = |this: &mut Self, name: &Name, ty: Type, own: &Layout| {
            this.note_stride(buffer, own, variable.span);
            let Some(offset) = own.value(LayoutName::XfbOffset).or(next) else {
                return;
            };
            let alignment = alignment(types, ty);
            let start = aligned(offset, alignment);
            let end = aligned(start + i64::from(types.sum(ty, bytes)), alignment);
            next = next.and(Some(end));
            let claim = Claim {
                name: name.clone(),
                span: variable.span,
                space: buffer,
                range: start..end,
            };
            this.captured.push(Captured { claim, alignment });
        };
        let Some(block) = types.block(variable.ty) else {
            return capture(self, &variable.name, value_type(module, id), layout);
        };
        self.note_stride(buffer, layout, variable.span);
        for field in &block.fields {
            capture(self, &field.name, field.ty, &field.qualifiers.layout);
        }
    }
}

fn alignment(types: &Types, ty: Type) -> i64 {
    if types.contains_scalar(ty, Scalar::is_64_bit) {
        8
    } else {
        4
    }
}

fn aligned(offset: i64, alignment: i64) -> i64 {
    (offset as u64).next_multiple_of(alignment as u64) as i64
}

fn bytes(leaf: Type) -> u32 {
    match leaf.shape() {
        Some(shape) if shape.scalar.is_64_bit() => 8 * shape.components() as u32,
        Some(shape) => 4 * shape.components() as u32,
        None => 0,
    }
}
