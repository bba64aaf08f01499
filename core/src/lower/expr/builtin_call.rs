//! Calls of built-in functions, and the rules that only they have.

use super::call::{Argument, Passed};
use crate::ir::{Op, Value};
use crate::language::{
    Access, Behavior, BuiltinFunction, Fact, Intrinsic, IntrinsicKind, OpaqueClass, Operation,
    Passing, Precision, ResultPrecision, Stage, Storage, Type,
};
use crate::lower::operand::{Operand, Place, Term};
use crate::lower::{Checked, Lowerer};
use crate::syntax::tree::At;

impl Lowerer<'_> {
    pub(super) fn call_builtin(
        &mut self,
        function: &BuiltinFunction,
        arguments: &[Argument],
        at: At,
    ) -> Checked<Operand> {
        if let Operation::Intrinsic(intrinsic) = function.operation {
            self.check_intrinsic(intrinsic, arguments, at)?;
        }
        let mut passed = Passed::default();
        let mut is_constant = true;
        let mut interpolant = None;
        for (index, argument) in arguments.iter().enumerate() {
            let parameter = function.parameters[index];
            let is_argument_constant = argument.term.is_constant();
            is_constant &= is_argument_constant;
            match parameter.passing {
                Passing::Memory => passed.values.push(self.atomic_memory(argument)?),
                Passing::Interpolant => passed
                    .values
                    .push(interpolant.insert(self.interpolant(argument)?).value),
                Passing::Constant if !is_argument_constant => {
                    self.error(argument.at, "this argument must be a constant expression")?
                }
                _ => self.pass(parameter, argument, &mut passed)?,
            }
        }
        let precision = self.call_precision(function, arguments);
        let value = match (function.operation, interpolant) {
            (Operation::Math(math), _) => self.b.math(math, &passed.values, precision),
            (Operation::Intrinsic(intrinsic), Some(input)) => {
                return Ok(self.interpolate(intrinsic, input, passed, precision));
            }
            (Operation::Intrinsic(intrinsic), _)
                if is_constant && intrinsic.behavior == Behavior::Derivative =>
            {
                self.b.number(function.result, 0.0)
            }
            (Operation::Intrinsic(intrinsic), _) => {
                is_constant = false;
                self.b
                    .intrinsic(intrinsic, &passed.values, function.result, precision)
            }
        };
        self.copy_out(passed);
        Ok(self.result(value, precision, is_constant))
    }

    fn call_precision(&self, function: &BuiltinFunction, arguments: &[Argument]) -> Precision {
        let precision_of = |argument: &Argument| match argument.term {
            Term::Value(operand) => operand.precision,
            Term::Place(place) => self.b[place.value].precision,
        };
        match function.precision {
            ResultPrecision::Fixed(Precision::Low | Precision::Medium) if !self.is_es() => {
                Precision::High
            }
            ResultPrecision::Fixed(precision) => precision,
            ResultPrecision::FirstArgument => precision_of(&arguments[0]),
            ResultPrecision::Arguments => {
                arguments.iter().map(precision_of).max().unwrap_or_default()
            }
        }
    }

    fn atomic_memory(&mut self, argument: &Argument) -> Checked<Value> {
        let place = self.writable(argument.term, argument.at)?;
        let is_memory = matches!(
            self.b[place.root].storage,
            Storage::Buffer | Storage::Shared
        );
        self.ensure(
            is_memory,
            argument.at,
            "an atomic function works on a buffer or shared variable",
        )?;
        Ok(match place.swizzle {
            Some(swizzle) if self.b.ty(place.value).is_vector() => {
                self.b.part(place.value, swizzle.lanes()[0].into())
            }
            _ => place.value,
        })
    }

    fn interpolant(&mut self, argument: &Argument) -> Checked<Place> {
        match argument.term {
            Term::Place(place) if self.b[place.root].storage == Storage::Input => {
                let may_swizzle = self.target.version.has(Fact::InterpolatedSwizzles);
                self.ensure(
                    place.swizzle.is_none() || may_swizzle,
                    argument.at,
                    "interpolating a swizzle needs GLSL 4.40",
                )?;
                Ok(place)
            }
            _ => self.error(
                argument.at,
                "only an input of the shader can be interpolated",
            ),
        }
    }

    /// Interpolates the whole vector, of which the argument may be a part.
    fn interpolate(
        &mut self,
        intrinsic: Intrinsic,
        input: Place,
        mut passed: Passed,
        precision: Precision,
    ) -> Operand {
        let mut component = None;
        if self.b.op(input.value) == Op::ElementPlace
            && self.b.ty(self.b.operand(input.value, 0)).is_vector()
        {
            passed.values[0] = self.b.operand(input.value, 0);
            component = Some(self.b.operand(input.value, 1));
        }
        let ty = self.b.ty(passed.values[0]);
        let mut value = self.b.intrinsic(intrinsic, &passed.values, ty, precision);
        if let Some(index) = component {
            value = self.b.element(value, index);
        }
        if let Some(swizzle) = input.swizzle {
            value = self.b.swizzle(value, swizzle);
        }
        self.result(value, precision, false)
    }

    fn check_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Argument],
        at: At,
    ) -> Checked<()> {
        let must_be_unconditional = match intrinsic.kind {
            IntrinsicKind::ControlBarrier => self.target.stage == Stage::TessControl,
            kind => matches!(
                kind,
                IntrinsicKind::BeginInterlock | IntrinsicKind::EndInterlock
            ),
        };
        if must_be_unconditional {
            let body = self
                .body
                .as_ref()
                .filter(|body| self.b[body.function].name == "main");
            let holds = body.is_some_and(|body| body.control_depth == 0 && !body.has_return);
            let message = format!(
                "`{}` must stand in `main`, outside control flow and before any `return`",
                intrinsic.name()
            );
            self.ensure(holds, at, &message)?;
        }
        match arguments {
            [
                Argument {
                    term: Term::Place(place),
                    at,
                    ..
                },
                ..,
            ] if matches!(place.ty, Type::Opaque(o) if o.class == OpaqueClass::Image) => {
                self.check_image_access(intrinsic, *place, *at)
            }
            [.., last]
                if matches!(intrinsic.kind, IntrinsicKind::Texture(Access::Gather(_)))
                    && last.term.ty() == Type::INT =>
            {
                let component = last.read.and_then(|operand| self.integer_of(operand));
                self.ensure(
                    matches!(component, None | Some(0..=3)),
                    last.at,
                    "the component to gather must be from 0 to 3",
                )
            }
            _ => Ok(()),
        }
    }

    fn check_image_access(&mut self, intrinsic: Intrinsic, image: Place, at: At) -> Checked<()> {
        let memory = self.memory_qualifiers(image.value);
        let writes = intrinsic.behavior == Behavior::WritesMemory;
        let reads = intrinsic.behavior != Behavior::Query
            && intrinsic.kind != IntrinsicKind::Texture(Access::ImageStore);
        self.ensure(!(writes && memory.readonly), at, "this image is `readonly`")?;
        self.ensure(
            !(reads && memory.writeonly),
            at,
            "this image is `writeonly`",
        )?;
        let variable = &self.b[image.root];
        let has_atomic_format = variable.qualifiers.layout.has_one_word_format();
        let is_unknown =
            variable.storage != Storage::Uniform || variable.qualifiers.layout.0.is_empty();
        let message = "an atomic function needs an image with the format `r32i`, `r32ui` or `r32f`";
        self.ensure(
            !(reads && writes) || has_atomic_format || is_unknown,
            at,
            message,
        )
    }
}
