//! Built-in functions. Each row of the tables is a family of overloads, which is expanded only when
//! a shader uses its name.

mod family;
mod general;
mod texture_names;
mod textures;

pub use textures::{Access, Offset};
#[cfg(feature = "pipeline")]
pub use textures::{Level, Lookup};

use super::availability::{ALWAYS, Availability, NOWHERE};
use super::{
    ExtensionSet, Feature, Intrinsic, IntrinsicKind, Math, Notation, Opaque, Precision, Scalar,
    Target, Type, Types,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Math(Math),
    Intrinsic(Intrinsic),
}

/// The name of an intrinsic, as the first row that has it in one of the two tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    General(u16),
    Texture(u16),
    Demote,
    IgnoreIntersection,
    TerminateRay,
    Print,
    #[cfg(feature = "wgsl")]
    Wgsl(super::wgsl::TextureFunction),
    Nothing,
}

impl Spelling {
    pub fn text(self) -> &'static str {
        match self {
            Spelling::General(row) => general::FAMILIES.rows[row as usize].0,
            Spelling::Texture(row) => texture_names::FAMILIES.rows[row as usize].0,
            Spelling::Demote => "demote",
            Spelling::IgnoreIntersection => "ignoreIntersectionEXT",
            Spelling::TerminateRay => "terminateRayEXT",
            Spelling::Print => "debugPrintfEXT",
            #[cfg(feature = "wgsl")]
            Spelling::Wgsl(function) => function.name(),
            Spelling::Nothing => "",
        }
    }
}

/// What an argument must be, besides having the right type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    InOut,
    /// A constant expression.
    Constant,
    /// A buffer or shared variable that is changed atomically.
    Memory,
    /// An input of a fragment shader.
    Interpolant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Type,
    pub passing: Passing,
}

/// Where the result of a call gets its ES precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultPrecision {
    Arguments,
    FirstArgument,
    Fixed(Precision),
}

/// One overload.
#[derive(Clone, Debug)]
pub struct BuiltinFunction {
    pub operation: Operation,
    pub result: Type,
    pub precision: ResultPrecision,
    pub parameters: Vec<Parameter>,
    /// If the target does not have this overload, the versions that do.
    pub lacks: Option<&'static Availability>,
}

/// Collects the overloads of one name.
struct Overloads<'a> {
    target: &'a Target,
    types: &'a mut Types,
    keeps_lacking: bool,
    /// If it is given, texture functions are spelled out only for this first operand.
    sampler: Option<Opaque>,
    found: Vec<BuiltinFunction>,
}

impl Overloads<'_> {
    /// The first of `needs` that the target lacks.
    fn lack(&self, needs: &[&'static Availability]) -> Option<&'static Availability> {
        let mut index = 0;
        while index < needs.len() {
            if !self.target.has(needs[index]) {
                return Some(needs[index]);
            }
            index += 1;
        }
        None
    }

    fn skips(&self, lacks: Option<&Availability>) -> bool {
        !self.keeps_lacking && lacks.is_some()
    }
}

fn collect(
    name: &str,
    target: &Target,
    types: &mut Types,
    keeps_lacking: bool,
    sampler: Option<Opaque>,
) -> Vec<BuiltinFunction> {
    let mut overloads = Overloads {
        target,
        types,
        keeps_lacking,
        sampler,
        found: Vec::new(),
    };
    let rows = general::FAMILIES.positions(name);
    for (_, family) in &general::FAMILIES.rows[rows.clone()] {
        family.spell_out(Spelling::General(rows.start as u16), &mut overloads);
    }
    let rows = texture_names::FAMILIES.positions(name);
    for (_, family) in &texture_names::FAMILIES.rows[rows.clone()] {
        family.spell_out(Spelling::Texture(rows.start as u16), &mut overloads);
    }
    overloads.found
}

impl BuiltinFunction {
    /// The overloads of `name` that `target` has.
    pub fn overloads(name: &str, target: &Target, types: &mut Types) -> Vec<BuiltinFunction> {
        collect(name, target, types, false, None)
    }

    /// The overloads of `name` that only other targets have.
    pub fn lacking(name: &str, target: &Target, types: &mut Types) -> Vec<BuiltinFunction> {
        let mut overloads = collect(name, target, types, true, None);
        overloads.retain(|overload| overload.lacks.is_some());
        overloads
    }

    /// The names of the functions that `target` may have. A name can come more than once.
    pub fn names(target: &Target) -> impl Iterator<Item = &'static str> {
        let general = general::FAMILIES
            .rows
            .iter()
            .map(|(name, row)| (*name, &row.availability));
        let textures = texture_names::FAMILIES
            .rows
            .iter()
            .map(|(name, row)| (*name, row.availability));
        general
            .chain(textures)
            .filter(|(_, needs)| target.has(needs))
            .map(|(name, _)| name)
    }
}

impl Intrinsic {
    /// The overloads, under any name, that do the same as this intrinsic with operands of these
    /// types. Newer names come first: `texture` before `texture2D`.
    pub fn spellings(
        self,
        operands: &[Type],
        target: &Target,
        types: &mut Types,
    ) -> Vec<BuiltinFunction> {
        let core_name = self.name().strip_suffix("ARB");
        let mut names = Vec::from_iter(core_name.into_iter().chain([self.name()]));
        let sampler = match operands.first() {
            Some(&Type::Opaque(opaque)) => Some(opaque),
            _ => None,
        };
        if let (IntrinsicKind::Texture(access), Some(opaque)) = (self.kind, sampler) {
            let rows = texture_names::FAMILIES.rows.iter();
            let alike = rows
                .filter(|(name, row)| row.access == access && row.takes(name, opaque).is_some());
            names = alike.map(|&(name, _)| name).collect();
        }
        let mut found = Vec::new();
        for name in names {
            let overloads = collect(name, target, types, true, sampler).into_iter();
            found.extend(
                overloads.filter(|overload| overload.parameters.iter().map(|p| &p.ty).eq(operands)),
            );
        }
        found
    }
}

impl Math {
    /// The precision that ES gives the result, if it does not follow from the operands.
    pub fn fixed_precision(self) -> Option<Precision> {
        let families = general::FAMILIES.all(self.spelling());
        match families.first()?.1.precision {
            ResultPrecision::Fixed(precision) => Some(precision),
            _ => None,
        }
    }

    /// Where the specification has this operation for operands of `scalar` type.
    pub fn availability(self, scalar: Scalar) -> &'static Availability {
        use Math::*;
        if matches!(self, Rem | Shl | Shr | BitAnd | BitOr | BitXor | BitNot) {
            return Feature::IntegerOperators.availability();
        }
        let Notation::Function(name) = self.notation() else {
            return &ALWAYS;
        };
        let families = general::FAMILIES.all(name).iter();
        let mut fitting = families.filter(|(_, family)| family.computes(self, scalar));
        let specified = fitting.find(|(_, family)| !family.availability.is_tolerated);
        specified.map_or(&NOWHERE, |(_, family)| &family.availability)
    }
}

pub(super) fn exists(name: &str) -> bool {
    general::FAMILIES.get(name).is_some() || texture_names::FAMILIES.get(name).is_some()
}

pub(super) fn extensions(name: &str) -> ExtensionSet {
    let mut extensions = ExtensionSet::EMPTY;
    for (_, family) in general::FAMILIES.all(name) {
        extensions |= family.availability.extensions();
    }
    for (_, family) in texture_names::FAMILIES.all(name) {
        extensions |= family.availability.extensions();
    }
    extensions
}

fn scalar_availability(scalar: Scalar) -> &'static Availability {
    match scalar {
        Scalar::Uint => Feature::UnsignedIntegers.availability(),
        Scalar::Double => Feature::Doubles.availability(),
        Scalar::Int64 | Scalar::Uint64 => Feature::Integers64.availability(),
        Scalar::Int16 | Scalar::Uint16 => Feature::Integers16.availability(),
        Scalar::Int8 | Scalar::Uint8 => Feature::Integers8.availability(),
        Scalar::Half => Feature::Halves.availability(),
        _ => &ALWAYS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Stage, Version};

    fn target(version: &str) -> Target {
        Target::new(Stage::Fragment, Version::parse(version).unwrap())
    }

    #[test]
    fn rows_of_one_name_follow_each_other() {
        assert!(general::FAMILIES.is_grouped());
        assert!(texture_names::FAMILIES.is_grouped());
    }

    #[test]
    fn the_tables_agree_with_the_ir_on_result_types() {
        let target = target("460");
        for (name, _) in general::FAMILIES.rows {
            for overload in collect(name, &target, &mut Types::default(), true, None) {
                if let Operation::Math(math) = overload.operation {
                    let operands: Vec<Type> = overload.parameters.iter().map(|p| p.ty).collect();
                    assert_eq!(math.result_type(&operands), overload.result, "{name}");
                }
            }
        }
    }

    #[test]
    fn what_is_only_tolerated_is_not_offered() {
        assert!(target("120").offers_math(Math::Min, Scalar::Float));
        assert!(!target("120").offers_math(Math::Min, Scalar::Int));
        assert!(target("130").offers_math(Math::Min, Scalar::Int));
        assert!(!target("150").offers_math(Math::FloatBitsToInt, Scalar::Float));
        assert!(target("300 es").offers_math(Math::IntBitsToFloat, Scalar::Int));
    }
}
