//! Decides which uniforms a formula may read, and says how the application finds each.

use super::obstacle::Obstacle;
use crate::api::{BlockInput, Operation};
use crate::artifacts::Artifacts;
use crate::ir::{Module, Op, Value, VariableId};
use crate::language::{Api, BlockLayout, Scalar, Storage, Type};
use crate::link::Modules;
use crate::opt::Settings;
use crate::reflect::member_prefix;

/// Notes the blocks that the generated `Uniforms` has no field for, because of what any stage declares in
/// them. The application fills those buffers by itself.
///
/// `Uniforms` follows the source, so this must run before WGSL fixes the length of a specialized array.
pub fn note_unsettable_blocks(modules: &mut Modules) {
    let mut names = Vec::new();
    for (_, module) in modules.iter() {
        let types = &module.types;
        let is_unsettable = |ty: Type| match ty {
            Type::Array(_) => types.part_count(ty).is_none(),
            Type::Basic(shape) => shape.scalar.is_small() || shape.scalar == Scalar::Address,
            _ => matches!(ty, Type::Reference(_)),
        };
        for variable in module.interface().into_iter().map(|id| &module[id]) {
            if let Some(block) = types.block(variable.ty)
                && variable.storage == Storage::Uniform
                && types.contains(variable.ty, &is_unsettable)
                && !names.contains(&block.name)
            {
                names.push(block.name.clone());
            }
        }
    }
    for id in modules.handles() {
        modules.edit(id).1.unsettable_blocks.clone_from(&names);
    }
}

/// Succeeds if the application knows the value in `place`, which is a uniform or a part of one.
pub(super) fn check(
    module: &Module,
    artifacts: &Artifacts,
    settings: &Settings,
    place: Value,
) -> Result<(), Obstacle> {
    if let Op::Variable(id) = module.op(place) {
        return match module.types.block(module[id].ty) {
            _ if module[id].is_builtin() => Err(Obstacle::BuiltIn),
            Some(_) if !settings.precompute_blocks => Err(Obstacle::Block),
            Some(block)
                if module[id].storage != Storage::Uniform
                    || artifacts.unsettable_blocks.contains(&block.name) =>
            {
                Err(Obstacle::UnsettableBlock)
            }
            _ => Ok(()),
        };
    }
    let whole = module.operand(place, 0);
    check(module, artifacts, settings, whole)?;
    let count = module.types.part_count(module.ty(whole));
    match (module.fixed_index(place), count) {
        (Some(index), Some(count)) if index < count => Ok(()),
        _ => Err(Obstacle::Index),
    }
}

/// The operation that reads `place`, which has passed [`check`].
pub(super) fn read(module: &Module, settings: &Settings, place: Value) -> Operation {
    let path = module.fixed_path(place).expect("`check` has passed");
    match locate(module, settings, module.root(place), &path) {
        (_, Some(member)) => Operation::Member(member),
        (name, None) => Operation::Uniform(name),
    }
}

/// The name that GL gives the part of `uniform` at the end of `path`, and where that part lies if it
/// is in a block.
pub fn locate(
    module: &Module,
    settings: &Settings,
    uniform: VariableId,
    path: &[u32],
) -> (String, Option<BlockInput>) {
    let Position { name, block, .. } = Position::of(module, uniform, path);
    // OpenGL finds a member by its name. In Vulkan, two stages may give one name to different bytes.
    let is_for_vulkan = settings.api() != Api::OpenGl;
    let member = block.map(|block| BlockInput {
        name: name.clone(),
        block: block.name,
        offset: u32::try_from(block.offset).ok().filter(|_| is_for_vulkan),
    });
    (name, member)
}

/// Where a part of a uniform is.
struct Position {
    /// The name that GL gives it, such as `lights[2].color` or `Camera.view`.
    name: String,
    ty: Type,
    /// Set for a member of a block, and for any part of such a member.
    block: Option<InBlock>,
}

struct InBlock {
    /// The name of the block, with an index if that is an array.
    name: String,
    offset: u64,
    rules: BlockLayout,
}

impl Position {
    fn of(module: &Module, uniform: VariableId, path: &[u32]) -> Position {
        let (types, variable) = (&module.types, &module[uniform]);
        let Some((&index, path)) = path.split_last() else {
            let block = types.block(variable.ty);
            return Position {
                name: block
                    .map_or(&variable.name, |block| &block.name)
                    .to_string(),
                ty: variable.ty,
                block: None,
            };
        };
        let Position { name, ty, block } = Position::of(module, uniform, path);
        if !module.is_block(ty) {
            return Position {
                name: types.part_name(&name, ty, index),
                ty: types.part(ty, index),
                block: block.map(|block| block.part(module, ty, index)),
            };
        }
        let prefix = member_prefix(&name, !variable.name.is_empty());
        let start = InBlock {
            name,
            offset: 0,
            rules: module.block_layout(uniform),
        };
        Position {
            name: prefix + &types.fields(ty)[index as usize].name,
            ty: types.part(ty, index),
            block: Some(start.part(module, ty, index)),
        }
    }
}

impl InBlock {
    /// Steps from a block, a struct or an array of type `ty` to its part `index`.
    fn part(mut self, module: &Module, ty: Type, index: u32) -> InBlock {
        let types = &module.types;
        if let Type::Array(_) = ty {
            self.offset += u64::from(index) * self.rules.stride(types, types.part(ty, 0));
            return self;
        }
        let (fields, index) = (types.fields(ty), index as usize);
        self.offset += self.rules.place(types, &fields[..=index])[index].offset;
        self.rules = self.rules.with(&fields[index].qualifiers.layout).nested();
        self
    }
}
