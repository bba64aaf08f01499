//! Indexing, fields, swizzles and `.length()`.

use crate::diagnostic::nearest;
use crate::ir::{Op, Swizzle, Value};
use crate::language::{Fact, Feature, Length, Math, OpaqueClass, Precision, Stage, Storage, Type};
use crate::lower::operand::{Operand, Place, Term};
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, Expr, Ident};

impl Lowerer<'_> {
    pub(super) fn index(&mut self, base: &Expr, index: &Expr) -> Checked<Term> {
        let term = self.term(base);
        self.indexed(term, base.at, index)
    }

    pub(super) fn indexed(
        &mut self,
        base: Checked<Term>,
        base_at: At,
        index: &Expr,
    ) -> Checked<Term> {
        let at = index.at;
        let index = self.value(index);
        let (base, index) = (base?, index?);
        let Some(ty) = self.b.types.element(base.ty()) else {
            return self.error(
                base_at,
                format!("{} cannot be indexed", self.show(base.ty())),
            );
        };
        if index.ty != Type::INT && index.ty != Type::UINT {
            return self.error(
                at,
                format!("an index must be an integer, not {}", self.show(index.ty)),
            );
        }
        let known = if index.is_constant {
            self.b.constant_integer(index.value)
        } else {
            None
        };
        if let Some(known) = known {
            self.check_range(base, known, at)?;
        }
        Ok(match base {
            Term::Value(base) => {
                if base.is_constant {
                    self.spend_constant(ty, at)?;
                }
                let value =
                    self.b
                        .build(Op::Element, ty, base.precision, &[base.value, index.value]);
                Term::Value(Operand {
                    value,
                    ty,
                    is_constant: base.is_constant && index.is_constant,
                    ..base
                })
            }
            Term::Place(place) => {
                if matches!(place.ty, Type::Array(_)) {
                    let known = self.integer_of(index).filter(|_| index.is_constant);
                    self.note_index(place, known, index.is_constant, at)?;
                    if !index.is_constant {
                        self.check_variable_index(place, at)?;
                    }
                }
                let index = self.through_swizzle(place.swizzle, index);
                Term::Place(Place {
                    value: self.b.element(place.value, index),
                    ty,
                    swizzle: None,
                    ..place
                })
            }
        })
    }

    /// For `v.zyx[i]`, computes the `j` for which `v[j]` is the same component.
    ///
    /// The result is `i == 2 ? 0 : i == 1 ? 1 : 2`. `ivec3(2, 1, 0)[i]` would be shorter, but Mesa
    /// miscompiles a store with such an index.
    fn through_swizzle(&mut self, swizzle: Option<Swizzle>, index: Operand) -> Value {
        let Some(swizzle) = swizzle.filter(|swizzle| !swizzle.is_identity(swizzle.width())) else {
            return index.value;
        };
        let mut component = self.b.int(swizzle.lanes()[0].into());
        for (position, &lane) in swizzle.lanes().iter().enumerate().skip(1) {
            let operands = [index.value, self.b.number(index.ty, position as f64)];
            let is_here = self.b.math(Math::Equal, &operands, index.precision);
            let lane = self.b.int(lane.into());
            component = self.b.select(is_here, lane, component);
        }
        component
    }

    fn check_range(&mut self, base: Term, index: i64, at: At) -> Checked<()> {
        let count = match base {
            Term::Place(place) if self.b.types.is_unsized(place.ty) => self.vertex_count_of(place),
            _ => self.b.types.specialized_count(base.ty()),
        };
        match count {
            _ if index < 0 => self.error(at, format!("the index {index} is negative")),
            Some(count) if index >= i64::from(count) => self.error(
                at,
                format!(
                    "the index {index} is out of range: the last one is {}",
                    count - 1
                ),
            ),
            _ => Ok(()),
        }
    }

    fn check_variable_index(&mut self, array: Place, at: At) -> Checked<()> {
        let storage = self.b[array.root].storage;
        let version = self.target.version;
        let is_fragment_output = self.target.stage == Stage::Fragment
            && matches!(storage, Storage::Output | Storage::Framebuffer);
        match self.b.types.innermost(array.ty) {
            Type::Opaque(opaque) => match opaque.class {
                OpaqueClass::Sampler if !version.has(Fact::FreeSamplerIndex) => {
                    self.require(Feature::VariableSamplerIndex, at)
                }

                OpaqueClass::Image => self.ensure(
                    !version.is_es(),
                    at,
                    "in GLSL ES, images must be indexed by a constant",
                ),
                _ => Ok(()),
            },
            Type::Struct(id) if self.b.types.structs[id].is_block => match storage {
                Storage::Buffer => self.ensure(
                    !version.is_es(),
                    at,
                    "in GLSL ES, buffer blocks must be indexed by a constant",
                ),
                Storage::Uniform => self.require(Feature::VariableBlockIndex, at),
                _ => Ok(()),
            },
            _ if is_fragment_output && version.is_es() && !self.b[array.root].is_builtin() => self
                .error(
                    at,
                    "in GLSL ES, fragment outputs must be indexed by a constant",
                ),
            _ => Ok(()),
        }
    }

    pub(super) fn field(&mut self, base: &Expr, name: Ident) -> Checked<Term> {
        let base = self.term(base)?;
        let text = self.text(name.symbol);
        if base.ty().width().is_some() {
            return self.swizzled(base, name);
        }
        let fields = self.b.types.fields(base.ty());
        let mut index = 0;
        while index < fields.len() && fields[index].name.as_str() != text {
            index += 1;
        }
        if index == fields.len() {
            return self.no_field(base.ty(), name);
        }
        let (ty, precision) = (fields[index].ty, fields[index].qualifiers.precision);
        if base.is_constant() {
            self.spend_constant(ty, name.at)?;
        }
        Ok(match base {
            Term::Place(place) => Term::Place(self.field_place(place, index as u32)),
            Term::Value(base) => Term::Value(Operand {
                value: self.b.field(base.value, index as u32),
                ty,
                precision,
                ..base
            }),
        })
    }

    pub(super) fn field_place(&mut self, base: Place, index: u32) -> Place {
        let value = self.b.field(base.value, index);
        let ty = self.b.ty(value);
        if self.b.types.is_unsized(ty) {
            self.implicit.note_member_place(value);
        }
        Place { value, ty, ..base }
    }

    fn no_field<T>(&mut self, ty: Type, name: Ident) -> Checked<T> {
        let text = self.text(name.symbol);
        let mut problem = self.problem(name.at, format!("{} has no field `{text}`", self.show(ty)));
        let names = self
            .b
            .types
            .fields(ty)
            .iter()
            .map(|field| field.name.as_str());
        if let Some(meant) = nearest(text, names) {
            problem = problem.help(format!("did you mean `{meant}`?"));
        } else if text == "length" {
            problem = problem.help("write `.length()`");
        }
        self.report(problem)
    }

    fn swizzled(&mut self, base: Term, name: Ident) -> Checked<Term> {
        let text = self.text(name.symbol);
        let width = base.ty().width().unwrap_or(0);
        let swizzle = match parse_swizzle(text.as_bytes(), width) {
            Ok(swizzle) => swizzle,
            Err(reason) => {
                return self.error(
                    name.at,
                    format!(
                        "`.{text}` is not a swizzle of {}: {reason}",
                        self.show(base.ty())
                    ),
                );
            }
        };
        if width == 1 {
            self.require(Feature::ScalarSwizzles, name.at)?;
        }
        let ty = base.ty().with_width(swizzle.width());
        Ok(match base {
            Term::Value(base) => Term::Value(Operand {
                value: self.b.swizzle(base.value, swizzle),
                ty,
                ..base
            }),
            Term::Place(place) => {
                let swizzle = match place.swizzle {
                    Some(inner) => inner.then(swizzle),
                    None => swizzle,
                };
                Term::Place(Place {
                    ty,
                    swizzle: Some(swizzle),
                    ..place
                })
            }
        })
    }

    pub(super) fn method(&mut self, base: &Expr, name: Ident, at: At) -> Checked<Operand> {
        let base = self.term(base)?;
        self.ensure(
            self.text(name.symbol) == "length",
            name.at,
            "the only method is `length`",
        )?;
        self.require(Feature::ArrayLength, name.at)?;
        let value = match (base.ty(), self.b.types.part_count(base.ty())) {
            (Type::Array(_), Some(count)) => self.b.int(count as i32),
            (Type::Array(array), None) => {
                let length = self.b.types.arrays[array].length.clone();
                self.unknown_length(base, &length, at)?
            }
            (Type::Basic(_), Some(count)) => {
                self.require(Feature::VectorLength, name.at)?;
                self.b.int(count as i32)
            }
            (ty, _) => return self.error(at, format!("{} has no length", self.show(ty))),
        };
        Ok(self.result(
            value,
            self.b[value].precision,
            self.b.is_constant_expression(value),
        ))
    }

    fn unknown_length(&mut self, array: Term, length: &Length, at: At) -> Checked<Value> {
        if let Some(value) = self.symbolic_value(length) {
            return Ok(value);
        }
        let Term::Place(place) = array else {
            return self.error(at, "the length of this array is not known");
        };
        if let Some(value) = self.symbolic_value(&self.length_by_layout(place)) {
            return Ok(value);
        }
        if *length == Length::Unsized && !self.is_runtime_sized(place) {
            self.ensure(
                !self.is_per_vertex(place),
                at,
                "this array has no size before the stage's layout",
            )?;
            self.require(Feature::ImplicitLengths, at)?;
            if !self.b[place.root].is_builtin() {
                return Ok(self.final_length(place));
            }
        }
        Ok(self
            .b
            .build(Op::ArrayLength, Type::INT, Precision::High, &[place.value]))
    }
}

/// Parses letters such as `zyx`, for a vector of `width` components. An error is the reason that
/// the caller prints after "`.xg` is not a swizzle of `vec2`:".
fn parse_swizzle(letters: &[u8], width: u8) -> Result<Swizzle, &'static str> {
    let mut swizzle = Swizzle::default();
    let (mut index, mut first_set) = (0, 0);
    while index < letters.len() {
        let (set, lane) = match letters[index] {
            letter @ b'x'..=b'z' => (0, letter - b'x'),
            b'w' => (0, 3),
            b'r' => (1, 0),
            b'g' => (1, 1),
            b'b' => (1, 2),
            b'a' => (1, 3),
            letter @ (b's' | b't') => (2, letter - b's'),
            letter @ (b'p' | b'q') => (2, letter - b'p' + 2),
            _ => return Err("the components are `xyzw`, `rgba` or `stpq`"),
        };
        match index {
            0 => first_set = set,
            4 => return Err("it has more than four components"),
            _ if set != first_set => return Err("it mixes `xyzw`, `rgba` and `stpq`"),
            _ => {}
        }
        if lane >= width {
            return Err("it names a component past the last");
        }
        swizzle.push(lane);
        index += 1;
    }
    Ok(swizzle)
}
