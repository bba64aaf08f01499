//! Describes each [`Duty`], such as a GL call that the application must make, as a list of named
//! fields. So the writers of Rust, C and JSON need no code for any particular duty. Everything here
//! is derived from the definition in `shaderopt_core`.

use shaderopt_core::{ConstantValue, Duty, PlainMember, with_duties};

/// The fields of a [`Duty`] or a [`PlainMember`], each with its name, in the order of declaration.
pub type Fields<'a> = Vec<(&'static str, FieldValue<'a>)>;

/// The value of one field.
#[derive(Clone, Copy, Debug)]
pub enum FieldValue<'a> {
    /// The name of a variable, a type or an extension.
    Text(&'a str),
    /// A location, a binding, a unit or a stride.
    Number(u32),
    /// A size or an offset that may be absent.
    OptionalNumber(Option<u32>),
    /// A `bool`.
    Flag(bool),
    /// The value of an initializer.
    Constant(&'a ConstantValue),
    /// The members of a block.
    Members(&'a [PlainMember]),
}

/// Wraps a reference to a field in the [`FieldValue`] for its type.
#[rustfmt::skip]
macro_rules! field_value {
    (String, $field:expr) => { FieldValue::Text($field) };
    (u32, $field:expr) => { FieldValue::Number(*$field) };
    (Option, $field:expr) => { FieldValue::OptionalNumber(*$field) };
    (bool, $field:expr) => { FieldValue::Flag(*$field) };
    (ConstantValue, $field:expr) => { FieldValue::Constant($field) };
    (Vec, $field:expr) => { FieldValue::Members($field) };
}

macro_rules! define_accessors {
    (
        $(#[$enum_doc:meta])* pub enum Duty {$(
            #[doc = $summary:literal] $(#[$more_doc:meta])*
            $kind:ident $({ $($(#[$field_doc:meta])* $field:ident: $ty:ident $(<$inner:ty>)?,)* })?,
        )*}
        $(#[$struct_doc:meta])* pub struct PlainMember {
            $($(#[$member_doc:meta])* pub $member:ident: $member_ty:ident $(<$member_inner:ty>)?,)*
        }
    ) => {
        /// The name of each variant of [`Duty`], with the first line of its documentation.
        pub const KINDS: &[(&str, &str)] = &[$((stringify!($kind), $summary)),*];

        /// The name of the duty's variant, and its fields.
        pub fn describe(duty: &Duty) -> (&'static str, Fields<'_>) {
            match duty {
                $(Duty::$kind $({ $($field),* })? => {
                    (stringify!($kind), vec![$($((stringify!($field), field_value!($ty, $field))),*)?])
                })*
                _ => unreachable!("the definition lists every variant"),
            }
        }

        /// The fields of `member`.
        pub fn member_fields(member: &PlainMember) -> Fields<'_> {
            vec![$((stringify!($member), field_value!($member_ty, &member.$member))),*]
        }
    };
}

with_duties!(
    define_accessors,
    [String],
    [ConstantValue],
    [Vec<PlainMember>]
);
