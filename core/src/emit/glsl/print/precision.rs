//! Chooses the default precisions of an ES stage so that few declarations need a qualifier.

use crate::emit::tree::{Structs, Unit};
use crate::ir::Module;
use crate::language::{Dimension, Precision, Stage, Type};

/// A `precision` statement costs as much as this many qualifiers.
const STATEMENT_COST: usize = 3;

#[derive(Default)]
pub struct Defaults {
    float: Precision,
    int: Precision,
    /// The `precision` statements that set these defaults.
    pub statements: Vec<(Precision, Type)>,
    is_es: bool,
}

impl Defaults {
    pub fn choose(module: &Module, unit: &Unit, structs: &Structs) -> Defaults {
        if !module.target.version.is_es() {
            return Defaults::default();
        }
        let declared = declarations(module, unit, structs);
        let mut statements = Vec::new();
        let mut choose = |ty: Type, given: Precision| {
            let count = |p| declared.iter().filter(|&&d| d == (Some(ty), p)).count();
            let candidates = [Precision::Low, Precision::Medium, Precision::High];
            let best = candidates.into_iter().max_by_key(|&p| count(p));
            let best = best.unwrap_or(given);
            // Float arithmetic on literals alone takes the default precision, so `float` always
            // gets one.
            let threshold = match given {
                Precision::None => 0,
                _ => count(given) + STATEMENT_COST,
            };
            if count(best) <= threshold {
                return given;
            }
            statements.push((best, ty));
            best
        };
        let (float, int) = match module.target.stage {
            Stage::Fragment => (Precision::None, Precision::Medium),
            _ => (Precision::High, Precision::High),
        };
        Defaults {
            float: choose(Type::FLOAT, float),
            int: choose(Type::INT, int),
            statements,
            is_es: true,
        }
    }

    /// The precision that a declaration of `ty` gets if it states none.
    pub fn of(&self, ty: Type) -> Precision {
        match ty.precision_class() {
            Some(Type::FLOAT) => self.float,
            Some(Type::INT) => self.int,
            Some(Type::Opaque(opaque))
                if self.is_es
                    && opaque.is_plain_sampler()
                    && matches!(opaque.dimension, Dimension::D2 | Dimension::Cube) =>
            {
                Precision::Low
            }
            _ => Precision::None,
        }
    }
}

fn declarations(module: &Module, unit: &Unit, structs: &Structs) -> Vec<(Option<Type>, Precision)> {
    let class = |ty| module.types.innermost(ty).precision_class();
    let symbols = unit.symbols.iter().map(|(_, symbol)| symbol);
    let symbols = symbols.filter(|symbol| !symbol.name.starts_with("gl_"));
    let fields = (structs.in_order.iter()).flat_map(|&id| &module.types.structs[id].fields);
    let fields = fields.map(|field| (class(field.ty), field.qualifiers.precision));
    let symbols = symbols.map(|symbol| (class(symbol.ty), symbol.precision));
    symbols.chain(fields).collect()
}
