//! The algebraic rules. They are listed under their outermost operation, as `validity [operands] =>
//! result`, and the first rule that matches is applied.
//!
//! The operands of a commutative operation match in either order, and a number also matches a
//! vector that repeats it. A rule is applied only if its result costs no more than the operations
//! that become dead, so no rule needs a condition on the number of uses.
//!
//! No rule changes the terms of a float sum, not even to take out a common factor. If the terms
//! nearly cancel, the result consists mostly of their rounding errors.

use super::pattern::{Kind, Pattern, Rule, Validity};
use crate::language::Math;

const A: Pattern = Pattern::Hole(0, Kind::Any);
const B: Pattern = Pattern::Hole(1, Kind::Any);
const C: Pattern = Pattern::Hole(2, Kind::Any);
const V: Pattern = Pattern::Hole(0, Kind::Vector);
const W: Pattern = Pattern::Hole(1, Kind::Vector);
const S: Pattern = Pattern::Hole(2, Kind::Scalar);
const T: Pattern = Pattern::Hole(3, Kind::Scalar);
const M: Pattern = Pattern::Hole(4, Kind::Matrix);
const N: Pattern = Pattern::Hole(5, Kind::Matrix);
const K: Pattern = Pattern::Hole(6, Kind::Constant);
const L: Pattern = Pattern::Hole(7, Kind::Constant);
const POSITIVE: Pattern = Pattern::Hole(7, Kind::PositiveConstant);
const SCALE: Pattern = Pattern::Hole(7, Kind::PositiveScalar);
const NEGATIVE: Pattern = Pattern::Hole(7, Kind::NegativeConstant);
const POWER_OF_2: Pattern = Pattern::Hole(7, Kind::PowerOfTwo);
const MINUS_1: Pattern = Pattern::Number(-1.0);
const FALSE: Pattern = Pattern::Number(0.0);
const TRUE: Pattern = Pattern::Number(1.0);

macro_rules! pattern {
    ($name:ident) => { $name };
    ($number:literal) => { Pattern::Number($number as f64) };
    (($math:ident $($operand:tt)*)) => { Pattern::Op(Math::$math, &[$(pattern!($operand)),*]) };
}

macro_rules! rules {
    ($($math:ident { $($validity:ident [$($operand:tt)*] => $result:tt;)* })*) => {
        pub fn rules(math: Math) -> &'static [Rule] {
            match math {
                $(Math::$math => &const {
                    [$(Rule::new(Validity::$validity, &[$(pattern!($operand)),*], pattern!($result))),*]
                },)*
                _ => &[],
            }
        }

        #[cfg(test)]
        pub const OPERATIONS: &[Math] = &[$(Math::$math),*];
    };
}

rules! {
    Neg {
        Exact    [(Neg A)] => A;
        Inexact  [(Sub A B)] => (Sub B A);
        Exact    [(Mul A K)] => (Mul A (Neg K));
    }
    Add {
        Inexact  [A 0] => A;
        Exact    [A (Neg B)] => (Sub A B);
        Exact    [A NEGATIVE] => (Sub A (Neg NEGATIVE));
        Integer  [(Add A K) L] => (Add A (Add K L));
        Integer  [(Sub A K) L] => (Add A (Sub L K));
        Integer  [(Sub A B) B] => A;
        Integer  [(Mul A B) (Mul A C)] => (Mul A (Add B C));
        Regroups [(Mul A (Sub 1 C)) (Mul B C)] => (Mix A B C);
    }
    Sub {
        Exact    [A 0] => A;
        Inexact  [0 A] => (Neg A);
        Inexact  [A A] => 0;
        Exact    [A (Neg B)] => (Add A B);
        Exact    [A NEGATIVE] => (Add A (Neg NEGATIVE));
        Inexact  [A (Floor A)] => (Fract A);
        Inexact  [A (Fract A)] => (Floor A);
        Integer  [(Add A K) L] => (Add A (Sub K L));
        Integer  [(Sub A K) L] => (Sub A (Add K L));
        Integer  [(Add A B) B] => A;
    }
    Mul {
        Exact    [A 1] => A;
        Inexact  [A 0] => 0;
        Exact    [A MINUS_1] => (Neg A);
        Exact    [(Neg A) (Neg B)] => (Mul A B);
        Exact    [(Neg A) K] => (Mul A (Neg K));
        Exact    [(Abs A) (Abs A)] => (Mul A A);
        Integer  [(Mul A K) L] => (Mul A (Mul K L));
        Regroups [(Mul A K) L] => (Mul A (Mul K L));
        Regroups [(Div A POSITIVE) K] => (Mul A (Div K POSITIVE));
        Regroups [(Div K A) L] => (Div (Mul K L) A);
        Regroups [(Mul (Mul A K) B) L] => (Mul (Mul A B) (Mul K L));
        Regroups [(Mul A K) (Mul B L)] => (Mul (Mul A B) (Mul K L));
        Regroups [(Mul V S) T] => (Mul V (Mul S T));
        Regroups [(Div V S) T] => (Mul V (Div T S));
        Regroups [(Add V V) S] => (Mul V (Mul S 2));
        Regroups [(Neg V) S] => (Mul V (Neg S));
        Regroups [(Exp A) (Exp B)] => (Exp (Add A B));
        Regroups [(Exp2 A) (Exp2 B)] => (Exp2 (Add A B));
        Inexact  [(Length V) (Length V)] => (Dot V V);
        Inexact  [V (InverseSqrt (Dot V V))] => (Normalize V);
    }
    Div {
        Exact    [A 1] => A;
        Inexact  [0 A] => 0;
        Exact    [A MINUS_1] => (Neg A);
        Regroups [(Neg A) (Neg B)] => (Div A B);
        Regroups [(Neg A) POSITIVE] => (Div A (Neg POSITIVE));
        Regroups [(Mul A K) POSITIVE] => (Mul A (Div K POSITIVE));
        Regroups [(Div A K) POSITIVE] => (Div A (Mul K POSITIVE));
        Regroups [K (Mul A POSITIVE)] => (Div (Div K POSITIVE) A);
        Regroups [A POWER_OF_2] => (Mul A (Div 1 POWER_OF_2));
        Regroups [(Mul V S) T] => (Mul V (Div S T));
        Regroups [(Div V S) T] => (Div V (Mul S T));
        Regroups [A (Div 1 B)] => (Mul A B);
        Inexact  [A (Sqrt B)] => (Mul A (InverseSqrt B));
        Inexact  [A (InverseSqrt B)] => (Mul A (Sqrt B));
        Inexact  [V (Length V)] => (Normalize V);
    }
    Rem {
        Integer  [A 1] => 0;
    }
    Shl {
        Exact    [A 0] => A;
        Exact    [0 A] => 0;
    }
    Shr {
        Exact    [A 0] => A;
        Exact    [0 A] => 0;
    }
    BitNot {
        Exact    [(BitNot A)] => A;
    }
    BitAnd {
        Exact    [A 0] => 0;
        Exact    [A MINUS_1] => A;
        Exact    [A A] => A;
        Exact    [(BitAnd A K) L] => (BitAnd A (BitAnd K L));
    }
    BitOr {
        Exact    [A 0] => A;
        Exact    [A A] => A;
        Exact    [(BitOr A K) L] => (BitOr A (BitOr K L));
        Exact    [(BitAnd A B) (BitAnd A C)] => (BitAnd A (BitOr B C));
    }
    BitXor {
        Exact    [A 0] => A;
        Exact    [A A] => 0;
    }

    Not {
        Exact    [(Not A)] => A;
        Exact    [(Equal A B)] => (NotEqual A B);
        Exact    [(NotEqual A B)] => (Equal A B);
        Exact    [(AllEqual A B)] => (AnyNotEqual A B);
        Exact    [(AnyNotEqual A B)] => (AllEqual A B);
        Integer  [(Less A B)] => (GreaterEqual A B);
        Integer  [(LessEqual A B)] => (Greater A B);
        Integer  [(Greater A B)] => (LessEqual A B);
        Integer  [(GreaterEqual A B)] => (Less A B);
    }
    And {
        Exact    [A TRUE] => A;
        Exact    [A FALSE] => FALSE;
        Exact    [A A] => A;
        Exact    [A (Not A)] => FALSE;
        Exact    [(Not A) (Not B)] => (Not (Or A B));
    }
    Or {
        Exact    [A FALSE] => A;
        Exact    [A TRUE] => TRUE;
        Exact    [A A] => A;
        Exact    [A (Not A)] => TRUE;
        Exact    [(Not A) (Not B)] => (Not (And A B));
    }
    Equal {
        Integer  [A A] => TRUE;
        Integer  [(Add A K) L] => (Equal A (Sub L K));
        Integer  [(Sub A B) 0] => (Equal A B);
    }
    NotEqual {
        Integer  [A A] => FALSE;
        Integer  [(Add A K) L] => (NotEqual A (Sub L K));
        Integer  [(Sub A B) 0] => (NotEqual A B);
    }
    Less {
        Exact    [A A] => FALSE;
        Regroups [(Sub A B) 0] => (Less A B);
        Regroups [(Length V) POSITIVE] => (Less (Dot V V) (Mul POSITIVE POSITIVE));
    }
    Greater {
        Exact    [A A] => FALSE;
        Regroups [(Sub A B) 0] => (Greater A B);
        Regroups [(Length V) POSITIVE] => (Greater (Dot V V) (Mul POSITIVE POSITIVE));
    }
    LessEqual {
        Regroups [(Sub A B) 0] => (LessEqual A B);
    }
    GreaterEqual {
        Regroups [(Sub A B) 0] => (GreaterEqual A B);
    }
    AllTrue {
        Exact    [(Equal V W)] => (AllEqual V W);
    }
    AnyTrue {
        Exact    [(NotEqual V W)] => (AnyNotEqual V W);
    }

    Abs {
        Exact    [(Abs A)] => (Abs A);
        Exact    [(Neg A)] => (Abs A);
    }
    Floor {
        Exact    [(Floor A)] => (Floor A);
        Exact    [(Ceil A)] => (Ceil A);
    }
    Fract {
        Inexact  [(Floor A)] => 0;
    }
    Mod {
        Inexact  [A 1] => (Fract A);
    }
    Min {
        Exact    [A A] => A;
        Inexact  [(Min A K) L] => (Min A (Min K L));
        Inexact  [(Max A 0) POSITIVE] => (Clamp A 0 POSITIVE);
    }
    Max {
        Exact    [A A] => A;
        Inexact  [(Max A K) L] => (Max A (Max K L));
        Inexact  [(Min A POSITIVE) 0] => (Clamp A 0 POSITIVE);
    }
    Mix {
        Inexact  [A B 0] => A;
        Inexact  [A B 1] => B;
        Inexact  [A A B] => A;
        Inexact  [0 A B] => (Mul A B);
        Regroups [K L A] => (Add K (Mul (Sub L K) A));
        Inexact  [A 0 B] => (Mul A (Sub 1 B));
    }
    Choose {
        Exact    [A B FALSE] => A;
        Exact    [A B TRUE] => B;
        Exact    [A A B] => A;
        Exact    [A B (Not C)] => (Choose B A C);
    }
    Cos {
        Inexact  [(Neg A)] => (Cos A);
        Inexact  [(Abs A)] => (Cos A);
    }
    Pow {
        Inexact  [A 0] => 1;
        Inexact  [A 1] => A;
        Inexact  [A 2] => (Mul A A);
        Inexact  [A 0.5] => (Sqrt A);
        Inexact  [A MINUS_1] => (Div 1 A);
        Inexact  [1 A] => 1;
        Inexact  [2 A] => (Exp2 A);
        Regroups [(Pow A K) L] => (Pow A (Mul K L));
    }
    Sqrt {
        Inexact  [(Dot V V)] => (Length V);
        Inexact  [(Mul A A)] => (Abs A);
    }
    Log2 {
        Inexact  [(Exp2 A)] => A;
    }
    Log {
        Inexact  [(Exp A)] => A;
    }
    FloatBitsToInt {
        Exact    [(IntBitsToFloat A)] => A;
    }
    FloatBitsToUint {
        Exact    [(UintBitsToFloat A)] => A;
    }
    IntBitsToFloat {
        Exact    [(FloatBitsToInt A)] => A;
    }
    UintBitsToFloat {
        Exact    [(FloatBitsToUint A)] => A;
    }

    Length {
        Inexact  [S] => (Abs S);
        Exact    [(Neg V)] => (Length V);
        Exact    [(Abs V)] => (Length V);
        Regroups [(Mul V SCALE)] => (Mul (Length V) SCALE);
        Regroups [(Div V SCALE)] => (Div (Length V) SCALE);
    }
    Distance {
        Inexact  [A 0] => (Length A);
        Inexact  [S T] => (Abs (Sub S T));
    }
    Normalize {
        Inexact  [(Normalize A)] => (Normalize A);
        Regroups [(Mul V SCALE)] => (Normalize V);
        Regroups [(Div V SCALE)] => (Normalize V);
        Regroups [(Sub (Mul V 2) K)] => (Normalize (Sub V (Mul K 0.5)));
    }
    Dot {
        Inexact  [S T] => (Mul S T);
        Exact    [(Neg V) (Neg W)] => (Dot V W);
        Inexact  [(Neg V) W] => (Neg (Dot V W));
        Regroups [(Mul V S) W] => (Mul (Dot V W) S);
        Regroups [(Div V S) W] => (Div (Dot V W) S);
    }
    Transpose {
        Exact    [(Transpose M)] => M;
    }
    MatrixProduct {
        Inexact  [(Transpose M) V] => (MatrixProduct V M);
        Inexact  [V (Transpose M)] => (MatrixProduct M V);
        Regroups [(MatrixProduct M N) V] => (MatrixProduct M (MatrixProduct N V));
        Regroups [V (MatrixProduct M N)] => (MatrixProduct (MatrixProduct V M) N);
        Regroups [(Mul M S) V] => (Mul (MatrixProduct M V) S);
    }
}
