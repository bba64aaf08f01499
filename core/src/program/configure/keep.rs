//! Marks the declarations that the `keep` option names.

use crate::diagnostic::{Problem, nearest};
use crate::ir::{Global, Module, VariableId};
use crate::language::Name;
use crate::link::outer_name;
use crate::program::passes::Program;
use crate::reflect::root_of;

/// A name that no stage declares is an error.
pub fn mark(program: &mut Program) {
    let (modules, problems) = (&mut *program.modules, &mut program.problems.errors);
    for written in &program.request.options.keep {
        // Transform feedback names members and elements, as in `Block.member` and `array[1]`.
        let name = root_of(written);
        let (mut is_declared, mut known) = (name.starts_with("gl_"), Vec::new());
        for id in modules.handles() {
            for (declared, variable) in declared_names(&modules[id]) {
                if declared == name {
                    modules[id][variable].keep = true;
                    is_declared = true;
                }
                known.push(declared);
            }
        }
        if !is_declared {
            let problem =
                Problem::error(format!("`keep` names `{written}`, which no stage declares"));
            problems.push(match nearest(name, known.iter().map(Name::as_str)) {
                Some(similar) => problem.help(format!("did you mean `{similar}`?")),
                None => problem,
            });
        }
    }
}

/// Each name by which the application may know an interface variable.
fn declared_names(module: &Module) -> Vec<(Name, VariableId)> {
    let mut names = Vec::new();
    for global in &module.globals {
        let Global::Variable(variable) = *global else {
            continue;
        };
        names.push((outer_name(module, variable).clone(), variable));
        names.extend(
            module
                .global_names(variable)
                .into_iter()
                .map(|name| (name, variable)),
        );
    }
    names
}
