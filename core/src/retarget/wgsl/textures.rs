//! Turns each texture and image function into WGSL's, with the operands that it takes.
//!
//! ```text
//! textureProj(sampler2D(t, s), p)     =>   textureSample(t, s, p.xy / p.z)
//! texture(sampler2DArray(t, s), p)    =>   textureSample(t, s, p.xy, int(roundEven(p.z)))
//! ```

use super::refusal;
use crate::diagnostic::Problem;
use crate::ir::{Action, Builder, Mask, Module, Op, Rewriter, Value, fold};
use crate::language::wgsl::TextureFunction::{self, *};
use crate::language::{
    Access, Dimension, Intrinsic, IntrinsicKind, Level, Lookup, Math, Offset, Opaque, Precision,
    Scalar, Stage, Type,
};

/// The offsets that WGSL takes as an operand.
const OFFSETS: std::ops::RangeInclusive<i128> = -8..=7;

/// The result, or what WebGPU lacks and what to do about it.
type Translated = Result<Value, (&'static str, &'static str)>;

pub fn run(module: &mut Module) -> Vec<Problem> {
    let mut problems = Vec::new();
    module.rewrite(&mut |r: &mut Rewriter, value| {
        let Op::Intrinsic(
            intrinsic @ Intrinsic {
                kind: IntrinsicKind::Texture(access),
                ..
            },
        ) = r.op(value)
        else {
            return Action::Keep;
        };
        match Call::new(r, value, access).translate() {
            Ok(result) => Action::Replace(result),
            Err((what, help)) => {
                problems.push(refusal(
                    &format!("`{}`{what}", intrinsic.name()),
                    r[value].span,
                    help,
                ));
                Action::Keep
            }
        }
    });
    problems
}

struct Call<'a, 'm> {
    b: &'a mut Builder<'m>,
    access: Access,
    result: Type,
    /// The type that GLSL's function takes. It is a shadow sampler if the call compares.
    sampler: Opaque,
    /// The texture, and its sampler state if the call has one.
    handles: Vec<Value>,
    /// The operands after the first that are still to be handled, in reverse.
    rest: Vec<Value>,
}

impl<'a, 'm> Call<'a, 'm> {
    fn new(b: &'a mut Builder<'m>, call: Value, access: Access) -> Self {
        let first = b.operand(call, 0);
        let Type::Opaque(sampler) = b.ty(first) else {
            unreachable!("the first operand is a sampler or an image")
        };
        let handles = if b.op(first) == Op::CombineSampler {
            b.operands(first).to_vec()
        } else {
            vec![first]
        };
        let rest = b.operands(call)[1..].iter().rev().copied().collect();
        Call {
            result: b.ty(call),
            b,
            access,
            sampler,
            handles,
            rest,
        }
    }

    fn translate(mut self) -> Translated {
        Ok(match self.access {
            Access::Lookup(lookup) => self.sample(lookup)?,
            Access::Gather(offset) => self.gather(offset)?,
            Access::Fetch { has_offset } => self.transfer(Load, has_offset),
            Access::ImageLoad => self.transfer(Load, false),
            Access::ImageStore => self.transfer(Store, false),
            Access::Size | Access::ImageSize => self.size(),
            Access::Levels => self.query(NumLevels, 1, None),
            Access::Samples => self.query(NumSamples, 1, None),
            Access::ImageAtomic(_) => {
                return Err(("", "use an atomic function on a `buffer` block"));
            }
            _ => return Err(("", "WebGPU has no counterpart, so put it under an `#if`")),
        })
    }

    fn next(&mut self) -> Value {
        self.rest.pop().expect("the overload has this operand")
    }

    fn call(&mut self, function: TextureFunction, operands: &[Value], ty: Type) -> Value {
        self.b.intrinsic(
            Intrinsic::in_wgsl(self.access, function),
            operands,
            ty,
            Precision::None,
        )
    }

    fn math(&mut self, math: Math, operands: &[Value]) -> Value {
        self.b.math(math, operands, Precision::None)
    }

    fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        self.b.convert(value, scalar, Precision::None)
    }

    fn is_depth(&self) -> bool {
        matches!(self.b.ty(self.handles[0]), Type::Opaque(texture) if texture.shadow)
    }

    /// Calls a function that reads a texel. That of a depth texture is one number, which Vulkan puts
    /// in the first component.
    fn texel(&mut self, function: TextureFunction, operands: &[Value]) -> Value {
        if !self.is_depth() || !self.result.is_vector() {
            return self.call(function, operands, self.result);
        }
        let depth = self.call(function, operands, Type::FLOAT);
        let (zero, one) = (
            self.b.number(Type::FLOAT, 0.0),
            self.b.number(Type::FLOAT, 1.0),
        );
        self.b.construct(self.result, &[depth, zero, zero, one])
    }

    /// The coordinates at the start of `point`, followed by its layer if the texture has layers.
    fn address(&mut self, point: Value) -> Vec<Value> {
        let width = self.sampler.coordinate_count() - u8::from(self.sampler.arrayed);
        let mut address = vec![self.b.swizzle(point, Mask::first(width).swizzle())];
        if self.sampler.arrayed {
            let mut layer = self.b.part(point, width.into());
            if self.b.ty(layer).is_float() {
                layer = self.math(Math::RoundEven, &[layer]);
            }
            address.push(self.convert(layer, Scalar::Int));
        }
        address
    }

    fn is_small_offset(&self, offset: Value) -> bool {
        let fits = |&bits: &u64| OFFSETS.contains(&fold::integer(Scalar::Int, bits));
        self.b
            .constant(offset)
            .is_some_and(|lanes| lanes.iter().all(fits))
    }

    fn sample(&mut self, lookup: Lookup) -> Translated {
        if self.sampler.texel != Scalar::Float {
            return Err((
                " on a texture of integers",
                "WebGPU cannot filter those, so use `texelFetch`",
            ));
        }
        let mut point = self.next();
        let (width, needed) = (self.b.width(point), self.sampler.coordinate_count());
        if lookup.projects {
            let (divisor, rest) = (
                self.b.part(point, u32::from(width) - 1),
                self.b.swizzle(point, Mask::first(width - 1).swizzle()),
            );
            point = self.math(Math::Div, &[rest, divisor]);
        }
        let mut operands = [self.handles.clone(), self.address(point)].concat();
        // GLSL has the depth to compare in the coordinates, unless they take all four components.
        match (self.sampler.shadow, needed) {
            (false, _) => {}
            (true, 4) => operands.push(self.next()),
            (true, _) => operands.push(self.b.part(point, needed.into())),
        }
        let mut levels = match lookup.level {
            Level::Implicit => vec![],
            Level::Explicit => vec![self.next()],
            Level::Gradients => vec![self.next(), self.next()],
        };
        let offset = lookup.has_offset.then(|| self.next());
        levels.extend(self.rest.pop());
        // Only a fragment stage has the derivatives from which the level follows.
        let mut level = lookup.level;
        if level == Level::Implicit && self.b.target.stage != Stage::Fragment {
            (level, levels) = (Level::Explicit, vec![self.b.number(Type::FLOAT, 0.0)]);
        }
        let function = self.sampling_function(level, &mut levels)?;
        if self.sampler.dimension == Dimension::D1 && (function != Sample || offset.is_some()) {
            return Err((
                " with a level or an offset on a 1D texture",
                "use a 2D texture of height 1",
            ));
        }
        if offset.is_some_and(|offset| !self.is_small_offset(offset)) {
            return Err((
                " with an offset outside -8 to 7",
                "add the offset to the coordinates",
            ));
        }
        operands.extend(levels.into_iter().chain(offset));
        // The uniformity analysis must know whether this call takes derivatives, so note the level that it really uses.
        self.access = Access::Lookup(Lookup { level, ..lookup });
        Ok(self.texel(function, &operands))
    }

    /// `levels` has the bias, the level or the gradients. It is changed to what the function takes.
    fn sampling_function(
        &mut self,
        level: Level,
        levels: &mut Vec<Value>,
    ) -> Result<TextureFunction, (&'static str, &'static str)> {
        let is_zero = |&value: &Value| {
            self.b.constant(value).is_some_and(|lanes| {
                lanes
                    .iter()
                    .all(|&bits| fold::number(Scalar::Float, bits) == 0.0)
            })
        };
        let is_at_base = levels.iter().all(is_zero);
        if self.sampler.shadow && is_at_base {
            levels.clear();
            return Ok(if level == Level::Implicit {
                SampleCompare
            } else {
                SampleCompareLevel
            });
        }
        Ok(match level {
            Level::Implicit if levels.is_empty() => Sample,
            Level::Explicit if self.is_depth() && !self.sampler.shadow => {
                let nearest = self.math(Math::RoundEven, &[levels[0]]);
                levels[0] = self.convert(nearest, Scalar::Int);
                SampleLevel
            }
            _ if self.is_depth() => {
                return Err((
                    " with this level on a depth texture",
                    "leave the level out, or use level 0",
                ));
            }
            Level::Implicit => SampleBias,
            Level::Explicit => SampleLevel,
            Level::Gradients => SampleGrad,
        })
    }

    fn gather(&mut self, kind: Offset) -> Translated {
        let point = self.next();
        let reference = self.sampler.shadow.then(|| self.next());
        let offset = (kind != Offset::None).then(|| self.next());
        let component = self.rest.pop().unwrap_or_else(|| self.b.int(0));
        if self
            .b
            .constant_integer(component)
            .is_none_or(|it| it != 0 && self.is_depth())
        {
            return Err((" of this component", "a depth texture has only component 0"));
        }
        let component = (!self.is_depth()).then_some(component);
        let Some(offsets) = offset.filter(|_| kind == Offset::Four) else {
            return Ok(self.gather_at(point, component, reference, offset));
        };
        // At each offset, GLSL takes the texel (i0, j0) of the 2 by 2 footprint. A gather returns that one in `w`.
        let corners = [0, 1, 2, 3].map(|index| {
            let offset = self.b.part(offsets, index);
            let square = self.gather_at(point, component, reference, Some(offset));
            self.b.part(square, 3)
        });
        Ok(self.b.construct(self.result, &corners))
    }

    fn gather_at(
        &mut self,
        point: Value,
        component: Option<Value>,
        reference: Option<Value>,
        mut offset: Option<Value>,
    ) -> Value {
        let mut address = self.address(point);
        // A gather always reads level 0, so any other offset can be added to the coordinates.
        if let Some(texels) = offset.take_if(|offset| !self.is_small_offset(*offset)) {
            let size = self.query(Dimensions, 2, None);
            let [texels, size] = [texels, size].map(|it| self.convert(it, Scalar::Float));
            let shift = self.math(Math::Div, &[texels, size]);
            address[0] = self.math(Math::Add, &[address[0], shift]);
        }
        let operands = component
            .into_iter()
            .chain(self.handles.clone())
            .chain(address)
            .chain(reference)
            .chain(offset);
        let function = if reference.is_some() {
            GatherCompare
        } else {
            Gather
        };
        self.call(function, &Vec::from_iter(operands), self.result)
    }

    /// Reads or writes one texel, without a sampler.
    fn transfer(&mut self, function: TextureFunction, has_offset: bool) -> Value {
        let point = self.next();
        let mut address = self.address(point);
        let last = self.rest.pop();
        if has_offset {
            let offset = self.next();
            address[0] = self.math(Math::Add, &[address[0], offset]);
        }
        let operands = [self.handles[0]].into_iter().chain(address).chain(last);
        self.texel(function, &Vec::from_iter(operands))
    }

    fn size(&mut self) -> Value {
        let (level, width) = (self.rest.pop(), self.result.width().unwrap_or(1));
        let size = self.query(Dimensions, width - u8::from(self.sampler.arrayed), level);
        if !self.sampler.arrayed {
            return size;
        }
        let layers = self.query(NumLayers, 1, None);
        self.b.construct(self.result, &[size, layers])
    }

    /// WGSL answers with unsigned integers, and GLSL with signed ones.
    fn query(&mut self, function: TextureFunction, width: u8, level: Option<Value>) -> Value {
        let operands = Vec::from_iter([self.handles[0]].into_iter().chain(level));
        let intrinsic = Intrinsic::in_wgsl(Access::Size, function);
        let answer = self.b.intrinsic(
            intrinsic,
            &operands,
            Type::UINT.with_width(width),
            Precision::None,
        );
        self.convert(answer, Scalar::Int)
    }
}
