//! The `layout(...)` of a variable, a block or a member.

use super::qualifiers::Written;
use crate::diagnostic::nearest;
use crate::ir::Global;
use crate::language::{
    Feature, Form, Layout, LayoutItem, LayoutRule, OpaqueClass, QualifierWord, Scalar, Site, Type,
};
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, Expr, ExprKind, Ident};

const COUNTER_BYTES: i64 = 4;

impl Lowerer<'_> {
    pub(super) fn layout_item(&mut self, name: Ident, value: Option<&Expr>) -> Checked<LayoutItem> {
        let written = self.text(name.symbol);
        // Only ES minds the case of these names.
        let text = if self.is_es() {
            written.to_owned()
        } else {
            written.to_ascii_lowercase()
        };
        let value = match (LayoutRule::form_of(&text), value) {
            (None, _) => return self.unknown_layout(&text, name.at),
            (Some(Form::Number(least)), Some(expr)) => Some(self.layout_number(expr, least)?),
            (Some(Form::Number(_)), None) => {
                return self.error(
                    name.at,
                    format!("`{text}` needs a value, as in `{text} = 1`"),
                );
            }
            (Some(_), Some(expr)) => {
                return self.error(expr.at, format!("`{text}` takes no value"));
            }
            (Some(_), None) => None,
        };
        Ok(LayoutItem {
            name: text.into(),
            value,
        })
    }

    fn unknown_layout<T>(&mut self, name: &str, at: At) -> Checked<T> {
        if LayoutRule::is_vulkan(name) {
            return self.vulkan(name, at);
        }
        let mut problem = self.problem(at, format!("unknown layout qualifier `{name}`"));
        if let Some(meant) = nearest(name, LayoutRule::names()) {
            problem = problem.help(format!("did you mean `{meant}`?"));
        }
        self.report(self.unit.header.blame_extensions(problem))
    }

    fn layout_number(&mut self, expr: &Expr, least: u8) -> Checked<i64> {
        let operand = self.integer_expression(expr, "the value of a layout qualifier")?;
        let number = self.known_integer(operand, expr.at)?;
        if !(i64::from(least)..=i64::from(i32::MAX)).contains(&number) {
            return self.error(
                expr.at,
                format!("this value must be at least {least}, and fit in an `int`"),
            );
        }
        if !matches!(expr.kind, ExprKind::Literal(_)) {
            self.require(Feature::LayoutExpressions, expr.at)?;
        }
        Ok(number)
    }

    /// `ty` is the type of what stands at `site`.
    pub(super) fn check_layout(&mut self, written: &Written, site: Site, ty: Type) -> Checked<()> {
        let layout = &written.qualifiers.layout;
        for (item, &at) in layout.0.iter().zip(&written.layout_at) {
            let rules = LayoutRule::all(&item.name).filter(|rule| rule.sites.contains(&site));
            let mut in_stage = rules.filter(|rule| rule.availability.in_stage(self.target.stage));
            match in_stage.next() {
                Some(rule) if self.target.has(&rule.availability) => {
                    self.check_item(item, rule.form, layout, (site, ty), at)?
                }
                Some(rule) => {
                    return self.lacking(
                        &format!("`{}` on this declaration", item.name),
                        &rule.availability,
                        at,
                    );
                }
                None => {
                    return self.error(
                        at,
                        format!("`{}` does not apply to this declaration", item.name),
                    );
                }
            }
        }
        Ok(())
    }

    fn check_item(
        &mut self,
        item: &LayoutItem,
        form: Form,
        layout: &Layout,
        (site, ty): (Site, Type),
        at: At,
    ) -> Checked<()> {
        let value = item.value.unwrap_or(0);
        match (item.name.as_str(), form) {
            ("component", _) => self.check_component(value, layout, site, ty, at),
            ("align", _) => self.ensure(
                value.count_ones() == 1,
                at,
                "`align` must be a power of two",
            ),
            ("index", _) if site == Site::Output => self.ensure(
                value <= 1 && layout.has("location"),
                at,
                "`index` must be 0 or 1, and needs a `location`",
            ),
            ("xfb_offset" | "xfb_stride", _) => {
                let has_64_bits = self
                    .b
                    .types
                    .contains(ty, &|ty| ty.scalar().is_some_and(Scalar::is_64_bit));
                let unit = if has_64_bits { 8 } else { 4 };
                self.ensure(
                    value % unit == 0,
                    at,
                    &format!("`{}` must be a multiple of {unit} here", item.name),
                )?;
                self.ensure(
                    item.name == "xfb_stride" || !self.is_unsized(ty),
                    at,
                    "an array without a size cannot be captured",
                )
            }
            ("offset", _) if site == Site::AtomicCounter => self.ensure(
                value % COUNTER_BYTES == 0,
                at,
                "the offset of an atomic counter must be a multiple of 4",
            ),
            (name, Form::Format(scalar)) => match self.b.types.innermost(ty) {
                Type::Opaque(image) if image.texel == scalar => Ok(()),
                ty => self.error(
                    at,
                    format!("the format `{name}` does not suit {}", self.show(ty)),
                ),
            },
            (name, Form::Depth) => {
                let is_rival = |other: &LayoutItem| {
                    other.name != name && LayoutRule::form_of(&other.name) == Some(form)
                };
                self.ensure(
                    !layout.0.iter().any(is_rival),
                    at,
                    "`gl_FragDepth` takes only one depth layout",
                )
            }
            _ => Ok(()),
        }
    }

    fn check_component(
        &mut self,
        first: i64,
        layout: &Layout,
        site: Site,
        ty: Type,
        at: At,
    ) -> Checked<()> {
        let is_member = matches!(site, Site::InputMember | Site::OutputMember);
        self.ensure(
            is_member || layout.has("location"),
            at,
            "`component` needs a `location`",
        )?;
        let Some(shape) = self
            .b
            .types
            .innermost(ty)
            .shape()
            .filter(|shape| shape.columns == 1)
        else {
            return self.error(
                at,
                "`component` applies only to scalars, vectors and arrays of them",
            );
        };
        let each = if shape.scalar.is_64_bit() { 2 } else { 1 };
        match first % each == 0 && first + each * i64::from(shape.rows) <= 4 {
            true => Ok(()),
            false => self.error(
                at,
                format!(
                    "`{}` cannot start at component {first} of a location",
                    shape.name()
                ),
            ),
        }
    }

    pub(super) fn check_image(&mut self, written: &Written, at: At) -> Checked<()> {
        let (memory, mut items) = (
            written.qualifiers.memory,
            written.qualifiers.layout.0.iter(),
        );
        let format =
            items.rfind(|item| matches!(LayoutRule::form_of(&item.name), Some(Form::Format(_))));
        match format {
            None if self.is_es() => self.error(
                at,
                "in GLSL ES, an image needs a format, such as `layout(rgba8)`",
            ),
            None if !memory.writeonly => self.require(Feature::UnformattedImageLoads, at),
            Some(format) if self.is_es() && !format.name.starts_with("r32") => self.ensure(
                memory.readonly || memory.writeonly,
                at,
                "in GLSL ES, an image of this format must be `readonly` or `writeonly`",
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn check_counter(&mut self, written: &Written, ty: Type, at: At) -> Checked<()> {
        self.ensure(
            written.qualifiers.layout.has("binding"),
            at,
            "an atomic counter needs a `binding`",
        )?;
        self.ensure_sized(ty, at)
    }

    /// `layout(binding = 0, offset = 4) uniform atomic_uint;`
    pub(super) fn counter_defaults(&mut self, written: &Written, ty: Type, at: At) -> Checked<()> {
        let is_counter = self.b.types.is_opaque(ty, OpaqueClass::AtomicCounter);
        self.ensure(
            is_counter && written.storage == Some(QualifierWord::Uniform),
            at,
            "expected a name after the type",
        )?;
        self.check_layout(written, Site::AtomicCounter, ty)?;
        self.check_counter(written, ty, at)?;
        let layout = &written.qualifiers.layout;
        self.b.globals.push(Global::AtomicLayout(layout.clone()));
        Ok(())
    }
}
