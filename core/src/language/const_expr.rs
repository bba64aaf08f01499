//! Integer constant expressions whose value is not known at compile time, as in
//! `vec4 lights[gl_MaxLights + 1]`.
//!
//! They are part of types and layouts, which are compared between stages. So they are trees of
//! their own, and refer to no instruction of a module.

use std::fmt::{self, Display, Formatter};

use super::{BuiltIn, Math, Name, Notation, Scalar, Shape};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConstExpr {
    pub kind: ConstKind,
    pub shape: Shape,
    pub operands: Vec<ConstExpr>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConstKind {
    /// An `int`, a `uint` or a `bool`.
    Literal(i64),
    /// A `gl_Max*` or `gl_Min*` constant, which the driver chooses.
    Limit(BuiltIn),
    /// A specialization constant, which the application chooses.
    Specialization(Name),
    Math(Math),
    Swizzle(Vec<u8>),
    /// A constructor or a conversion.
    Construct,
    Select,
}

impl ConstExpr {
    pub fn int(kind: ConstKind, operands: Vec<ConstExpr>) -> ConstExpr {
        ConstExpr {
            kind,
            shape: Shape::INT,
            operands,
        }
    }

    /// The driver's constants that it depends on.
    pub fn limits(&self) -> Vec<BuiltIn> {
        match self.kind {
            ConstKind::Limit(limit) => vec![limit],
            _ => self.operands.iter().flat_map(ConstExpr::limits).collect(),
        }
    }

    /// An operand as text, in parentheses if it has an operator.
    fn operand(&self, index: usize) -> String {
        let operand = &self.operands[index];
        let has_operator = match operand.kind {
            ConstKind::Literal(number) => number < 0,
            ConstKind::Math(math) => !matches!(math.notation(), Notation::Function(_)),
            ConstKind::Select => true,
            _ => false,
        };
        if has_operator {
            format!("({operand})")
        } else {
            operand.to_string()
        }
    }
}

/// Writes it as GLSL.
impl Display for ConstExpr {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let operand = |index| self.operand(index);
        let call = |name: &str| {
            let arguments: Vec<String> = self.operands.iter().map(ToString::to_string).collect();
            format!("{name}({})", arguments.join(", "))
        };
        f.write_str(&match &self.kind {
            ConstKind::Literal(number) => match self.shape.scalar {
                Scalar::Bool => (*number != 0).to_string(),
                Scalar::Uint => format!("{number}u"),
                _ => number.to_string(),
            },
            ConstKind::Limit(limit) => limit.to_string(),
            ConstKind::Specialization(name) => name.to_string(),
            ConstKind::Math(math) => match math.notation() {
                Notation::Function(name) => call(name),
                Notation::Prefix(sign) => format!("{sign}{}", operand(0)),
                Notation::Infix(sign) => format!("{} {sign} {}", operand(0), operand(1)),
            },
            ConstKind::Swizzle(lanes) => {
                let letters = lanes
                    .iter()
                    .map(|&lane| ['x', 'y', 'z', 'w'][lane as usize]);
                format!("{}.{}", operand(0), String::from_iter(letters))
            }
            ConstKind::Construct => call(&self.shape.name()),
            ConstKind::Select => format!("{} ? {} : {}", operand(0), operand(1), operand(2)),
        })
    }
}
