//! Checks that the explicit offsets and locations of a block's members are possible.

use std::ops::Range;

use super::context::{Context, Verdict};
use crate::language::{Api, BlockLayout, Field, Layout, LayoutName, Packing};
use crate::sort::sort_by_key;
use crate::syntax::tree::At;

/// GLSL §4.4.5: an offset is aligned, and lies past the member before. `rules` are the block's.
pub fn check_offsets(cx: Context, rules: BlockLayout, fields: &[Field], names: &[At]) -> Verdict {
    if rules.align.is_none() && !fields.iter().any(Field::is_placed) {
        return Ok(());
    }
    if matches!(rules.packing, Packing::Shared | Packing::Packed) {
        return cx.error("`offset` and `align` need the layout `std140` or `std430`");
    }
    let mut members = Vec::from_iter(fields.iter().zip(names).zip(rules.place(cx.types, fields)));
    // Vulkan takes the offsets in any order, as long as no members overlap.
    if cx.target.runs_on == Api::Vulkan {
        sort_by_key(&mut members, |(_, placed)| placed.offset as usize);
    }
    let mut end = 0;
    for ((field, &name), placed) in members {
        let alignment = placed.extent.alignment;
        let stated = field.qualifiers.layout.value(LayoutName::Offset);
        let message = match stated.map(|offset| offset as u64) {
            Some(offset) if !offset.is_multiple_of(alignment) => {
                format!("the offset of this member must be a multiple of {alignment}")
            }
            _ if end == u64::MAX => {
                "this member lies behind an array that has no length".to_owned()
            }
            _ if stated.map_or(placed.offset, |offset| offset as u64) < end => {
                format!("the member before this one ends only at offset {end}")
            }
            _ => {
                end = if cx.types.is_unsized(field.ty) {
                    u64::MAX
                } else {
                    placed.end()
                };
                continue;
            }
        };
        return cx.at(name).error(message);
    }
    Ok(())
}

/// GLSL §4.4.1: a member without a location follows the one before, and none overlaps another.
pub fn check_locations(cx: Context, block: &Layout, fields: &[Field], names: &[At]) -> Verdict {
    let has_location = |field: &Field| field.qualifiers.layout.has(LayoutName::Location);
    let needs_locations = !block.has(LayoutName::Location) && fields.iter().any(has_location);
    let mut next = block.value(LayoutName::Location);
    let mut taken: Vec<Range<i64>> = Vec::new();
    for (field, &name) in fields.iter().zip(names) {
        let cx = cx.at(name);
        let layout = &field.qualifiers.layout;
        if needs_locations && !has_location(field) {
            return cx.error("in a block without a `location`, all members have one or none has");
        }
        let first = match layout.value(LayoutName::Location).or(next) {
            Some(first) => first,
            None if layout.has(LayoutName::Component) => {
                return cx.error("`component` needs a `location`");
            }
            None => continue,
        };
        let end = first + i64::from(cx.types.locations(field.ty));
        next = Some(end);
        // Members that choose their components may share a location.
        if layout.has(LayoutName::Component) {
            continue;
        }
        if taken.iter().any(|old| first < old.end && old.start < end) {
            return cx.error("this member gets a location that another one has");
        }
        taken.push(first..end);
    }
    Ok(())
}
