//! Chooses the default precisions of an ES stage so that few declarations need a qualifier.

use crate::emit::tree::Structs;
use crate::emit::tree::Unit;
use crate::ir::Module;
use crate::language::{Dimension, OpaqueClass, Precision, Scalar, Stage, Type};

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
            let count = |precision| declared.iter().filter(|&&d| d == (ty, precision)).count();
            let candidates = [Precision::Low, Precision::Medium, Precision::High];
            let best = candidates
                .into_iter()
                .max_by_key(|&p| count(p))
                .unwrap_or(given);
            // Float arithmetic on literals alone takes the default precision, so `float` always
            // gets one.
            let threshold = if given == Precision::None {
                0
            } else {
                count(given) + STATEMENT_COST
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
        match (default_class(ty), ty) {
            (Type::FLOAT, _) => self.float,
            (Type::INT, _) => self.int,
            (_, Type::Opaque(opaque)) if self.is_es => {
                let is_plain = opaque.class == OpaqueClass::Sampler
                    && opaque.texel == Scalar::Float
                    && !opaque.arrayed
                    && !opaque.shadow;
                match opaque.dimension {
                    Dimension::D2 | Dimension::Cube if is_plain => Precision::Low,
                    _ => Precision::None,
                }
            }
            _ => Precision::None,
        }
    }
}

/// The type whose `precision` statement applies.
fn default_class(ty: Type) -> Type {
    match ty.scalar() {
        Some(Scalar::Float) => Type::FLOAT,
        Some(Scalar::Int | Scalar::Uint) => Type::INT,
        _ => ty,
    }
}

fn declarations(module: &Module, unit: &Unit, structs: &Structs) -> Vec<(Type, Precision)> {
    let class = |ty| default_class(module.types.innermost(ty));
    let symbols = unit.symbols.iter().map(|(_, symbol)| symbol);
    let symbols = symbols.filter(|symbol| !symbol.name.starts_with("gl_"));
    let fields = (structs.in_order.iter()).flat_map(|&id| &module.types.structs[id].fields);
    let fields = fields.map(|field| (class(field.ty), field.qualifiers.precision));
    let symbols = symbols.map(|symbol| (class(symbol.ty), symbol.precision));
    symbols.chain(fields).collect()
}
