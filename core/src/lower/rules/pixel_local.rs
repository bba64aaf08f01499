//! `EXT_shader_pixel_local_storage`, whose sections are numbered as in GLSL ES 3.00.

use super::context::{Context, Verdict};
use super::qualifiers::Written;
use crate::ir::Module;
use crate::language::{Direction, Field, LayoutItem, LayoutName, Storage};

/// 4.3.8.4: a default, a block or a member takes no layout but a format.
pub fn check_layout(cx: Context, written: &Written) -> Verdict {
    for (item, &at) in written.qualifiers.layout.0.iter().zip(&written.layout_at) {
        if item.name.pixel_local_type().is_none() {
            let name = &item.name;
            return (cx.at(at)).error(format!("`{name}` is not a format of pixel local storage"));
        }
    }
    Ok(())
}

/// 4.3.8.4: the last format stated, or else `r32ui`, decides the type of a member.
pub fn check_type(cx: Context, member: &Field, inherited: Option<&LayoutItem>) -> Verdict {
    let stated = member.qualifiers.layout.0.last().or(inherited);
    let format = stated.map_or(LayoutName::R32ui, |item| item.name);
    let element = cx.types.innermost(member.ty);
    if format.pixel_local_type() == Some(element) {
        return Ok(());
    }
    let element = cx.show(element);
    cx.error(format!("the format `{format}` does not suit {element}"))
}

/// 4.3.7: a shader reads through at most one block, and writes through at most one.
pub fn check_alone(cx: Context, module: &Module, way: Direction) -> Verdict {
    for earlier in module.interface() {
        if let Storage::PixelLocal(other) = module[earlier].storage
            && (way == other || way == Direction::InOut || other == Direction::InOut)
        {
            let problem = cx.problem("pixel local storage has one block for each direction");
            return Err(problem.label(module[earlier].span, "the other block"));
        }
    }
    Ok(())
}
