//! Vulkan's dialect, GL_KHR_vulkan_glsl, and the extensions that build on it. The IR keeps their
//! constructs as they are.

mod nonuniform;
mod print;
mod rays;
mod references;
mod work_group;

pub use nonuniform::NonUniform;
pub use references::References;

use crate::ir::{Op, SpecializationConstant};
use crate::language::{
    Api, BuiltinFunction, Dimension, Feature, Field, LayoutItem, LayoutName, Opaque, OpaqueClass,
    Operation, Packing, Site, Storage, Type, vulkan,
};
use crate::lower::operand::{Operand, Place, Term};
use crate::lower::rules::blocks::Head;
use crate::lower::rules::{Written, layout};
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::{At, Expr, Ident};

impl Lowerer<'_> {
    /// Notes that the source uses Vulkan's dialect, or reports an error if it may not.
    pub(super) fn vulkan_word(&mut self, word: &str, at: At) -> Checked<()> {
        let problem = self.problem(at, format!("`{word}` belongs to Vulkan's dialect of GLSL"));
        if let Some(help) = vulkan::way_around(word).filter(|_| !self.settings.is_for_vulkan()) {
            return self.report(problem.note("OpenGL has nothing like it").help(help));
        }
        if self.settings.translated_for.is_none() {
            let help =
                "`target` (`--target`) translates it to a version of OpenGL, such as `330 core`";
            return self.report(problem.help(help));
        }
        self.b.target.api = Api::Vulkan;
        Ok(())
    }

    /// The type of this name, if the dialect has one.
    pub(super) fn vulkan_type(&mut self, name: Ident) -> Checked<Option<Type>> {
        let text = self.text(name.symbol);
        let ty = vulkan::type_named(text).map(Type::Opaque);
        if ty.is_some() || vulkan::way_around(text).is_some() {
            self.vulkan_word(text, name.at)?;
        }
        Ok(ty)
    }

    /// Gives a block Vulkan's default packing if it has explicit offsets and states no packing.
    /// That is valid only in this dialect.
    ///
    /// glslc ignores `align` in such a block. So do we, as applications rely on glslc's offsets.
    pub(super) fn assume_packing(&mut self, head: &mut Head, members: &mut [Field], at: At) {
        let layout = &mut head.written.qualifiers.layout;
        let packing = match head.storage {
            Storage::Uniform if !layout.has(LayoutName::PushConstant) => Packing::Std140,
            Storage::Uniform | Storage::Buffer => Packing::Std430,
            _ => return,
        };
        let stated = self.layout.of_blocks(head.storage).with(layout).packing;
        let has_offsets = layout.has(LayoutName::Align) || members.iter().any(Field::is_placed);
        if self.settings.translated_for.is_none() || stated != Packing::default() || !has_offsets {
            return;
        }
        self.b.target.api = Api::Vulkan;
        layout.0.push(LayoutItem::new(packing.qualifier(), None));

        let mut has_align = false;
        let of_members = members.iter_mut().map(|it| &mut it.qualifiers.layout);
        for layout in of_members.chain([layout]) {
            has_align |= layout.has(LayoutName::Align);
            layout.remove(&[LayoutName::Align]);
        }
        if has_align {
            let problem = self.problem(at, "`align` has no effect in this block, as in glslc");
            let packing = packing.qualifier().text();
            let help = format!("to make it count, add `layout({packing})` to the block");
            self.warnings.push(problem.into_warning().help(help));
        }
    }

    /// Lets a texture without a sampler state match the overload for its sampler, in a function that
    /// uses no such state, as `texelFetch`.
    pub(super) fn allow_bare_texture(
        &mut self,
        overloads: &[BuiltinFunction],
        types: &mut [Type],
        at: At,
    ) -> Checked<()> {
        let Some(Type::Opaque(texture)) = types.first_mut() else {
            return Ok(());
        };
        let needs_no_state = |overload: &BuiltinFunction| matches!(overload.operation, Operation::Intrinsic(call) if call.is_samplerless());
        if texture.class != OpaqueClass::Texture || !overloads.iter().all(needs_no_state) {
            return Ok(());
        }
        texture.class = OpaqueClass::Sampler;
        match texture.dimension {
            Dimension::Buffer => Ok(()),
            _ => self.require(Feature::SamplerlessTextures, at),
        }
    }

    /// `sampler2D(texture, state)`
    pub(super) fn sampler_pair(&mut self, ty: Opaque, halves: [&Expr; 2]) -> Checked<Term> {
        let [texture, state] = halves;
        let expected = Type::Opaque(ty.texture());
        let texture = self.half(texture, &self.show(expected), |opaque| {
            opaque == ty.texture()
        });
        let state = self.half(state, "`sampler`", |opaque| {
            opaque.class == OpaqueClass::SamplerState
        });
        let (texture, state) = (texture?, state?);
        let (ty, precision) = (Type::Opaque(ty), self.b[texture.value].precision);
        let halves = [texture.value, state.value];
        let pair = self.b.build(Op::CombineSampler, ty, precision, &halves);
        Ok(Term::Place(Place::new(pair, texture.root, ty)))
    }

    fn half(
        &mut self,
        expr: &Expr,
        expected: &str,
        fits: impl Fn(Opaque) -> bool,
    ) -> Checked<Place> {
        match self.term(expr)? {
            Term::Place(place) if matches!(place.ty, Type::Opaque(opaque) if fits(opaque)) => {
                Ok(place)
            }
            other => {
                let found = self.show(other.ty());
                self.error(expr.at, format!("expected {expected}, found {found}"))
            }
        }
    }

    /// Declares a specialization constant, and gives the value that stands for it.
    pub(super) fn specialize(
        &mut self,
        written: &Written,
        name: Ident,
        default: Operand,
    ) -> Checked<Operand> {
        let verdict = layout::check(self.at(name.at), written, Site::Constant, default.ty);
        self.enforce(verdict)?;
        let is_proper = default.ty.is_scalar() && self.scopes.is_global();
        let message = "a specialization constant is a global scalar";
        self.ensure(is_proper, name.at, message)?;
        let (text, span) = (self.text(name.symbol), self.span(name.at));
        let given = self.settings.given.iter().find(|given| given.name == text);
        let given = given.map(|given| given.value(&mut self.b, default.ty, span));
        let constant_id = written.qualifiers.layout.value(LayoutName::ConstantId);
        let constant = SpecializationConstant {
            name: text.into(),
            constant_id: constant_id.unwrap_or(0) as u32,
            default: default.value,
            given: self.enforce(given.transpose())?,
        };
        let id = self.b.specialization_constants.push(constant);
        Ok(Operand {
            value: self.b.leaf(Op::Specialization(id), default.ty),
            ..default
        })
    }
}
