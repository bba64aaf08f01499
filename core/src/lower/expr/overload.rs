//! Chooses among the functions that share a name.

use crate::language::{Parameter, Passing, Scalar, Type};
use crate::lower::Lowerer;

pub enum Choice {
    One(usize),
    None,
    Ambiguous(Vec<usize>),
}

impl Lowerer<'_> {
    /// `may_rank` says whether the best of several inexact matches is taken.
    pub(super) fn choose_overload(
        &self,
        candidates: &[&[Parameter]],
        arguments: &[Type],
        may_rank: bool,
    ) -> Choice {
        let mut index = 0;
        while index < candidates.len() {
            if is_exact(candidates[index], arguments) {
                return Choice::One(index);
            }
            index += 1;
        }
        let viable: Vec<usize> = (0..candidates.len())
            .filter(|&index| self.is_viable(candidates[index], arguments))
            .collect();
        let wins = |&a: &usize| {
            let beats = |&b: &usize| {
                candidates[a] == candidates[b]
                    || may_rank && is_better(candidates[a], candidates[b], arguments)
            };
            viable.iter().all(beats)
        };
        match viable.iter().copied().find(wins) {
            Some(best) => Choice::One(best),
            None if viable.is_empty() => Choice::None,
            None => Choice::Ambiguous(viable),
        }
    }

    pub(super) fn is_viable(&self, parameters: &[Parameter], arguments: &[Type]) -> bool {
        let fits = |(parameter, &argument): (&Parameter, &Type)| match parameter.passing {
            Passing::In | Passing::Constant => self.converts(argument, parameter.ty),
            Passing::Out => self.converts(parameter.ty, argument),
            Passing::InOut | Passing::Memory | Passing::Interpolant => parameter.ty == argument,
        };
        parameters.len() == arguments.len() && parameters.iter().zip(arguments).all(fits)
    }
}

fn is_exact(parameters: &[Parameter], arguments: &[Type]) -> bool {
    let mut index = 0;
    while index < parameters.len()
        && index < arguments.len()
        && parameters[index].ty == arguments[index]
    {
        index += 1;
    }
    index == parameters.len() && index == arguments.len()
}

/// Better for some argument, and worse for none.
fn is_better(a: &[Parameter], b: &[Parameter], arguments: &[Type]) -> bool {
    let pairs = || {
        (0..arguments.len()).map(|at| {
            (
                Conversion::of(a[at], arguments[at]),
                Conversion::of(b[at], arguments[at]),
            )
        })
    };
    pairs().any(|(a, b)| a.beats(b)) && !pairs().any(|(a, b)| b.beats(a))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Conversion {
    Exact,
    Widening,
    IntegerToFloat,
    IntegerToDouble,
    Other,
}

impl Conversion {
    fn of(parameter: Parameter, argument: Type) -> Conversion {
        let (from, to) = if parameter.passing == Passing::Out {
            (parameter.ty, argument)
        } else {
            (argument, parameter.ty)
        };
        match (from.scalar(), to.scalar()) {
            _ if from == to => Conversion::Exact,
            (Some(Scalar::Float), _)
            | (Some(Scalar::Int), Some(Scalar::Int64))
            | (Some(Scalar::Uint), Some(Scalar::Uint64)) => Conversion::Widening,
            (_, Some(Scalar::Float)) => Conversion::IntegerToFloat,
            (_, Some(Scalar::Double)) => Conversion::IntegerToDouble,
            _ => Conversion::Other,
        }
    }

    fn beats(self, other: Conversion) -> bool {
        use Conversion::*;
        self != other
            && matches!(
                (self, other),
                (Exact, _)
                    | (Widening, IntegerToFloat | IntegerToDouble | Other)
                    | (IntegerToFloat, IntegerToDouble)
            )
    }
}
