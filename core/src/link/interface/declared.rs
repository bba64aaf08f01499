//! What a module's declarations say about its interface.

use crate::ir::{Global, Module, VariableId};
use crate::language::{LayoutName, Name, Stage, Storage, Type};

/// The inputs or outputs that the author declared.
pub fn declared(module: &Module, storage: Storage) -> Vec<VariableId> {
    let mut variables = module.interface();
    variables.retain(|&id| module[id].storage == storage && !module[id].is_builtin());
    variables
}

/// The name of the block that a variable is an instance of.
pub fn block_name(module: &Module, variable: VariableId) -> Option<&Name> {
    Some(&module.types.block(module[variable].ty)?.name)
}

/// The name by which other stages and the host know a variable.
pub fn outer_name(module: &Module, variable: VariableId) -> &Name {
    block_name(module, variable).unwrap_or(&module[variable].name)
}

/// The names that a declaration brings into the global scope.
pub fn global_names(module: &Module, variable: VariableId) -> Vec<Name> {
    if !module[variable].name.is_empty() {
        return vec![module[variable].name.clone()];
    }
    let members = module.types.fields(module[variable].ty);
    members.iter().map(|member| member.name.clone()).collect()
}

/// Whether a layout that stands alone, such as `layout(triangles) in;`, has an item.
pub fn has_default(module: &Module, item: LayoutName) -> bool {
    let has = |global: &Global| matches!(global, Global::Layout(_, layout, _) if layout.has(item));
    module.globals.iter().any(has)
}

/// Whether the layout of a variable, or of one of its members, has an item.
pub fn has_layout(module: &Module, variable: VariableId, item: LayoutName) -> bool {
    let members = module
        .types
        .fields(module.types.innermost(module[variable].ty));
    module[variable].qualifiers.layout.has(item)
        || members
            .iter()
            .any(|member| member.qualifiers.layout.has(item))
}

/// Whether a variable is an array with one element for each vertex of a primitive or patch.
pub fn is_per_vertex(module: &Module, variable: VariableId) -> bool {
    use Stage::{Geometry, TessControl, TessEvaluation};
    let declared = &module[variable];
    matches!(
        (declared.storage, module.target.stage),
        (Storage::Input, TessControl | TessEvaluation | Geometry) | (Storage::Output, TessControl)
    ) && matches!(declared.ty, Type::Array(_))
        && !is_per_patch(module, variable)
}

pub fn is_per_patch(module: &Module, variable: VariableId) -> bool {
    let declared = &module[variable];
    let members = module.types.fields(module.types.innermost(declared.ty));
    let mut qualifiers = members
        .iter()
        .map(|member| &member.qualifiers)
        .chain([&declared.qualifiers]);
    qualifiers.any(|qualifiers| qualifiers.is_patch())
}

/// The type of a variable's value for one vertex.
pub fn value_type(module: &Module, variable: VariableId) -> Type {
    let ty = module[variable].ty;
    if is_per_vertex(module, variable) {
        module.types.part(ty, 0)
    } else {
        ty
    }
}
