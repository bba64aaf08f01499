//! The layout of transform feedback buffers: GLSL §4.4.2.1.

use super::allocations::{Allocation, overlaps};
use crate::arena::Map;
use crate::diagnostic::Problem;
use crate::ir::{Global, Module, VariableId};
use crate::language::{Layout, LayoutName, Name, Storage, Type};
use crate::link::interface::value_type;
use crate::source::Span;

/// Checks that captured outputs do not overlap, that each buffer has one stride, and that the
/// outputs fit in it.
pub fn check(module: &Module) -> Vec<Problem> {
    let (buffers, mut problems) = (Buffers::of(module), Vec::new());
    if let Some(mut conflict) = buffers.conflict {
        if conflict.labels.is_empty() {
            conflict = conflict.label(module[module.main()].span, "in this stage");
        }
        problems.push(conflict);
    }
    let clash = |a: &Allocation, b: &Allocation| Some(a.clash(b, "transform feedback offset"));
    problems.extend(overlaps(&buffers.captured, clash));
    for (allocation, alignment) in buffers.captured.iter().zip(buffers.alignments) {
        let end = allocation.range.end;
        let message = match buffers.strides.get(&allocation.space) {
            Some(&(stride, _)) if end > stride => {
                format!("ends at byte {end}, past the `xfb_stride` of {stride}")
            }
            Some(&(stride, _)) if stride % alignment != 0 => {
                format!("needs an `xfb_stride` that is a multiple of {alignment}, not {stride}")
            }
            _ => continue,
        };
        let message = format!("`{}` {message}", allocation.name);
        problems.push(Problem::error(message).at(allocation.span));
    }
    problems
}

/// Where an output, or one member of a block of them, is written.
#[cfg(feature = "spirv")]
pub struct Capture {
    pub variable: VariableId,
    pub member: Option<usize>,
    pub buffer: i64,
    pub offset: i64,
    pub stride: i64,
}

/// A buffer without an `xfb_stride` has the smallest stride that holds its outputs.
#[cfg(feature = "spirv")]
pub fn captures(module: &Module) -> Vec<Capture> {
    let buffers = Buffers::of(module);
    let mut needs: Map<i64, (i64, i64)> = Map::default();
    for (allocation, &alignment) in buffers.captured.iter().zip(&buffers.alignments) {
        let (end, widest) = needs.get_or_default(allocation.space);
        (*end, *widest) = (allocation.range.end.max(*end), alignment.max(*widest));
    }
    let capture = |(allocation, &(variable, member)): (&Allocation, _)| {
        let (buffer, offset) = (allocation.space, allocation.range.start);
        let (end, alignment) = needs[&buffer];
        let stride = buffers
            .strides
            .get(&buffer)
            .map_or(aligned(end, alignment), |stated| stated.0);
        Capture {
            variable,
            member,
            buffer,
            offset,
            stride,
        }
    };
    buffers
        .captured
        .iter()
        .zip(&buffers.outputs)
        .map(capture)
        .collect()
}

#[derive(Default)]
struct Buffers {
    /// The first stride that is stated for each buffer. The span is empty if it comes from
    /// `layout(...) out;`.
    strides: Map<i64, (i64, Span)>,
    /// The bytes that each output occupies. The `space` is the number of its buffer.
    captured: Vec<Allocation>,
    /// The alignment of each of those outputs.
    alignments: Vec<i64>,
    /// The variable of each of those outputs, and its position if it is a member of a block.
    outputs: Vec<(VariableId, Option<usize>)>,
    conflict: Option<Problem>,
}

impl Buffers {
    fn of(module: &Module) -> Buffers {
        let (mut buffers, mut current) = (Buffers::default(), 0);
        for global in &module.globals {
            match *global {
                Global::Layout(Storage::Output, ref layout, _) => {
                    current = layout.value(LayoutName::XfbBuffer).unwrap_or(current);
                    buffers.note_stride(current, layout, Span::NONE);
                }
                Global::Variable(id) if module[id].storage == Storage::Output => {
                    buffers.add(module, id, current)
                }
                _ => {}
            }
        }
        buffers
    }

    fn note_stride(&mut self, buffer: i64, layout: &Layout, span: Span) {
        let Some(stride) = layout.value(LayoutName::XfbStride) else {
            return;
        };
        let (first, other) = *self.strides.get_or_insert(buffer, (stride, span));
        if first != stride {
            let message =
                format!("buffer {buffer} has an `xfb_stride` of {first}, and of {stride}");
            let problem = Problem::error(message).at(span);
            self.conflict
                .get_or_insert(problem.label(other, "the first one"));
        }
    }

    /// Adds an output. If a block has an `xfb_offset`, all its members are captured in order. If
    /// not, only the members with an offset of their own are. For an array of blocks, this adds
    /// only the first element.
    fn add(&mut self, module: &Module, id: VariableId, default: i64) {
        let types = &module.types;
        let variable = &module[id];
        let layout = &variable.qualifiers.layout;
        let buffer = layout.value(LayoutName::XfbBuffer).unwrap_or(default);
        let mut next = layout.value(LayoutName::XfbOffset);
        let mut capture = |this: &mut Self, member, name: &Name, ty: Type, stated: &Layout| {
            this.note_stride(buffer, stated, variable.span);
            let Some(offset) = stated.value(LayoutName::XfbOffset).or(next) else {
                return;
            };
            let alignment = types.feedback_alignment(ty);
            let start = aligned(offset, alignment);
            let end = aligned(start + i64::from(types.sum(ty, bytes)), alignment);
            next = next.and(Some(end));
            this.alignments.push(alignment);
            this.outputs.push((id, member));
            this.captured.push(Allocation {
                name: name.clone(),
                span: variable.span,
                space: buffer,
                range: start..end,
            });
        };
        let Some(block) = types.block(variable.ty) else {
            return capture(self, None, &variable.name, value_type(module, id), layout);
        };
        self.note_stride(buffer, layout, variable.span);
        for (index, field) in block.fields.iter().enumerate() {
            capture(
                self,
                Some(index),
                &field.name,
                field.ty,
                &field.qualifiers.layout,
            );
        }
    }
}

fn aligned(offset: i64, alignment: i64) -> i64 {
    (offset as u64).next_multiple_of(alignment as u64) as i64
}

fn bytes(leaf: Type) -> u32 {
    leaf.shape().map_or(0, |shape| {
        shape.scalar.bits() / 8 * shape.components() as u32
    })
}
