//! The WGSL back end. It only prints, as `retarget::wgsl` has rewritten all that WGSL lacks.

mod declaration;
mod directives;
mod expr;
mod nesting;
mod spelling;
mod stmt;
mod types;

use super::text::{Print, Text};
use super::tree::{self, Hints, Settings, Structs, Symbol, Unit};
use crate::arena::Table;
use crate::diagnostic::Problem;
use crate::ir::Module;
use crate::language::wgsl::Enable;
use crate::language::{Direction, Storage};
use crate::retarget::wgsl::tables;

pub struct Emitted {
    pub text: String,
    /// The features of WebGPU that its `enable` directives need.
    pub features: Vec<&'static str>,
}

pub fn emit(module: &Module, minify: bool) -> Result<Emitted, Problem> {
    let settings = Settings {
        language: &spelling::WGSL,
        minify,
        reserved: &[],
    };
    let (unit, structs) = tree::build(module, &Hints::default(), &settings);
    let mut printer = Printer {
        module,
        unit: &unit,
        structs: &structs,
        minify,
        text: Text::new(minify),
        is_changed: Table::default(),
        is_constant: Table::default(),
        is_pointer: Table::default(),
        enables: Vec::new(),
    };
    for function in &unit.functions {
        nesting::check(module, function)?;
        tree::each_changed(&function.body, &mut |symbol| {
            printer.is_changed[symbol] = true
        });
        for (&symbol, &param) in function.params.iter().zip(&module[function.id].params) {
            printer.is_pointer[symbol] = module[param].storage != Storage::Parameter(Direction::In);
        }
    }
    let overrides = module
        .specialization_constants
        .handles()
        .filter_map(|id| unit.overrides[id]);
    let constants = unit
        .globals
        .iter()
        .filter(|it| it.is_constant && !tables::is_variable(module, unit.symbols[it.symbol].ty))
        .map(|it| it.symbol);
    overrides
        .chain(constants)
        .for_each(|symbol| printer.is_constant[symbol] = true);
    printer.unit();
    // Only now is it known which directives the declarations need.
    let declarations = std::mem::take(&mut printer.text.written);
    printer.directives();
    Ok(Emitted {
        features: printer
            .enables
            .iter()
            .map(|enable| enable.feature)
            .collect(),
        text: printer.text.written + &declarations,
    })
}

struct Printer<'a> {
    module: &'a Module,
    unit: &'a Unit,
    structs: &'a Structs,
    minify: bool,
    text: Text,
    /// The variables that need `var`. The others are declared with `let`.
    is_changed: Table<Symbol, bool>,
    /// The constants and overrides.
    is_constant: Table<Symbol, bool>,
    /// The `out` and `inout` parameters.
    is_pointer: Table<Symbol, bool>,
    /// The extensions that the text so far needs.
    enables: Vec<Enable>,
}

impl Print for Printer<'_> {
    fn text(&mut self) -> &mut Text {
        &mut self.text
    }
}
