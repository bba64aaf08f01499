//! Generates the Rust that computes the uniforms which the option `precompute` has added.

use std::collections::BTreeSet;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use shaderopt_core::Precomputed;
use shaderopt_core::internal::{Formula, Math, Notation, Operation, Scalar};

use crate::bindings::{Bindings, Leaf};
use crate::embedding::Embedding;
use crate::rust::tokens::{array_lengths, code, flattened, ident, index, number, repeated};

pub struct FormulaWriter<'a> {
    pub embedding: &'a Embedding<'a>,
    pub bindings: &'a Bindings<'a>,
}

impl FormulaWriter<'_> {
    /// The module `precomputed`, with a function for each such uniform. It gives a compile error if
    /// the crate `shaderopt` lacks the feature `precompute`.
    pub fn module(&self) -> Result<TokenStream, String> {
        let reflections = self.embedding.reflections();
        let mut uniforms: Vec<&Precomputed> = reflections.flat_map(|r| &r.precomputed).collect();
        uniforms.sort_by_key(|uniform| &uniform.name);
        uniforms.dedup_by_key(|uniform| &uniform.name);
        let functions = uniforms.into_iter().map(|uniform| self.function(uniform));
        let functions: TokenStream = functions.collect::<Result<_, _>>()?;
        Ok(quote! {
            ::shaderopt::if_precompute! {
                module:
                #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
                mod precomputed {
                    use ::shaderopt::precompute::*;
                    #functions
                }
            }
        })
    }

    /// The method `Shader::derive`, or `None` if no variant has a precomputed uniform. Variants
    /// that have the same list of them share one branch of the method.
    pub fn method(&self) -> Result<Option<TokenStream>, String> {
        let mut alike: Vec<(&[Precomputed], Vec<Literal>)> = Vec::new();
        let lists = self.embedding.reflections().map(|r| &r.precomputed[..]);
        for (variant, list) in lists.enumerate().filter(|(_, list)| !list.is_empty()) {
            match alike.iter_mut().find(|(other, _)| *other == list) {
                Some((_, variants)) => variants.push(index(variant)),
                None => alike.push((list, vec![index(variant)])),
            }
        }
        let mut body = TokenStream::new();
        for (list, variants) in &alike {
            let mut updates = TokenStream::new();
            for (position, uniform) in list.iter().enumerate() {
                updates.extend(self.update(position, uniform)?);
            }
            body.extend(quote!(if [#(#variants),*].contains(&variant) { #updates }));
        }
        Ok((!alike.is_empty()).then(|| {
            quote!(::shaderopt::if_precompute! {
                method:
                #[allow(clippy::collapsible_if)]
                fn derive(
                    variant: usize,
                    uniforms: &Uniforms,
                    has_changed: &impl ::core::ops::Fn(usize) -> bool,
                    visit: &mut impl ::core::ops::FnMut(usize, ::shaderopt::Numbers<'_>),
                ) {
                    #body
                }
            })
        }))
    }

    /// The statement that computes `uniform` again if any of its inputs has changed.
    fn update(&self, position: usize, uniform: &Precomputed) -> Result<TokenStream, String> {
        let inputs = uniform.inputs.iter().map(|name| Ok(self.input(name)?.0));
        let leaves: BTreeSet<usize> = inputs.collect::<Result<_, String>>()?;
        let leaves = leaves.into_iter().map(index);
        let (position, name) = (index(position), ident(&uniform.name));
        let floats = flattened(&quote!(value), array_lengths(uniform.formula.shape).len());
        Ok(quote! {
            if #(has_changed(#leaves))||* {
                let value = precomputed::#name(uniforms);
                visit(#position, ::shaderopt::Numbers::Float(#floats));
            }
        })
    }

    fn function(&self, uniform: &Precomputed) -> Result<TokenStream, String> {
        let (doc, name) = (code(&uniform.expression), ident(&uniform.name));
        let ty = repeated(quote!(f32), &array_lengths(uniform.formula.shape));
        let value = self.plain(&uniform.formula)?;
        Ok(quote!(#[doc = #doc] pub fn #name(uniforms: &super::Uniforms) -> #ty { #value }))
    }

    /// An expression for the value of `formula` as an `f32` or a plain array.
    fn plain(&self, formula: &Formula) -> Result<TokenStream, String> {
        let value = self.expression(formula)?;
        Ok(match formula.notation() {
            _ if formula.shape.components() == 1 => value,
            Some(Notation::Prefix(_) | Notation::Infix(_)) => quote!((#value).0),
            _ => quote!(#value.0),
        })
    }

    /// An expression for the value of `formula` as an `f32`, a `Vector` or a `Matrix`. The last two
    /// are the wrappers in `shaderopt::precompute`, which have GLSL's operators.
    fn expression(&self, formula: &Formula) -> Result<TokenStream, String> {
        let first = || self.operand(formula, 0);
        let [columns, rows] = [formula.shape.columns, formula.shape.rows].map(number);
        Ok(match &formula.operation {
            Operation::Uniform(name) => wrapped(formula, &self.uniform(formula, name)?),
            Operation::Constant(bits) => wrapped(formula, &constant(formula, bits)),
            Operation::Math(_) => self.arithmetic(formula)?,
            // `uniform` has already converted integers and booleans to floats.
            Operation::Convert => first()?,
            Operation::Swizzle(lanes) => {
                let (vector, numbers) = (first()?, lanes.iter().copied().map(number));
                match lanes.len() {
                    1 => quote!(#vector[#(#numbers)*]),
                    _ => quote!(#vector.pick([#(#numbers),*])),
                }
            }
            &Operation::Column(column) => {
                let (matrix, column) = (first()?, number(column));
                quote!(#matrix.column(#column))
            }
            Operation::Construct => self.constructor(formula)?,
            Operation::Resize => {
                let matrix = self.expression(&formula.operands[0])?;
                quote!(Matrix::resize::<#columns, #rows>(#matrix))
            }
        })
    }

    fn operand(&self, formula: &Formula, position: usize) -> Result<TokenStream, String> {
        let operand = self.expression(&formula.operands[position])?;
        Ok(if formula.needs_parentheses(position) {
            quote!((#operand))
        } else {
            operand
        })
    }

    fn arithmetic(&self, formula: &Formula) -> Result<TokenStream, String> {
        let symbol = |text: &str| text.parse::<TokenStream>().expect("an operator");
        let name = match formula.notation() {
            Some(Notation::Infix(text)) => {
                let (left, right) = (self.operand(formula, 0)?, self.operand(formula, 1)?);
                let operator = symbol(text);
                return Ok(quote!(#left #operator #right));
            }
            _ if formula.operation == Operation::Math(Math::Atan2) => ident("atan2"),
            Some(Notation::Function("matrixCompMult")) => ident("matrix_comp_mult"),
            Some(Notation::Function("outerProduct")) => ident("outer_product"),
            Some(Notation::Function(name)) => ident(name),
            _ => {
                let operand = self.operand(formula, 0)?;
                return Ok(quote!(-#operand));
            }
        };
        let argument = |operand: &Formula| {
            let value = self.expression(operand)?;
            Ok(if formula.repeats(operand) {
                splat(formula, &value)
            } else {
                value
            })
        };
        let arguments = formula.operands.iter().map(argument);
        let arguments: Vec<TokenStream> = arguments.collect::<Result<_, String>>()?;
        Ok(quote!(#name(#(#arguments),*)))
    }

    fn constructor(&self, formula: &Formula) -> Result<TokenStream, String> {
        let parts = formula.operands.iter().map(|part| self.plain(part));
        let parts: Vec<TokenStream> = parts.collect::<Result<_, _>>()?;
        let is_scalar = |part: &Formula| part.shape.components() == 1;
        let are_scalars = formula.operands.iter().all(is_scalar);
        if let (true, [scalar]) = (are_scalars, parts.as_slice()) {
            return Ok(splat(formula, scalar));
        }
        if are_scalars || formula.shape.columns > 1 {
            return Ok(wrapped(formula, &quote!([#(#parts),*])));
        }
        let slice = |(operand, part)| {
            if is_scalar(operand) {
                quote!(&[#part])
            } else {
                quote!(&#part)
            }
        };
        let slices = formula.operands.iter().zip(&parts).map(slice);
        let rows = number(formula.shape.rows);
        Ok(quote!(Vector::<#rows>::join(&[#(#slices),*])))
    }

    /// An expression that reads the input `name` from `Uniforms`, as floats.
    fn uniform(&self, formula: &Formula, name: &str) -> Result<TokenStream, String> {
        let (_, path) = self.input(name)?;
        Ok(match (formula.shape.scalar, formula.shape.rows) {
            (Scalar::Float, _) => quote!(uniforms.#path),
            (_, 1) => quote!(float(uniforms.#path)),
            _ => quote!(uniforms.#path.map(float)),
        })
    }

    /// Finds the input `name`, which is a leaf or an element of one. Returns the index of the leaf,
    /// and the path to the input in `Uniforms`.
    fn input(&self, name: &str) -> Result<(usize, TokenStream), String> {
        let array = name.rfind('[').filter(|_| name.ends_with(']'));
        let (stem, element) = name.split_at(array.unwrap_or(name.len()));
        let mut leaves = self.bindings.leaves.iter().enumerate();
        let found = leaves.find(|(_, leaf)| leaf.variable.name == stem && leaf.block.is_none());
        let (leaf, Leaf { path, .. }) = found.ok_or_else(|| {
            format!("`precompute` needs `{name}`, which has no field in `Uniforms`")
        })?;
        let path = format!("{path}{element}").parse();
        Ok((leaf, path.expect("a path has only identifiers and indices")))
    }
}

/// Wraps the array `plain` in a `Vector` or a `Matrix`, as the type of `formula` needs.
fn wrapped(formula: &Formula, plain: &TokenStream) -> TokenStream {
    match array_lengths(formula.shape).len() {
        0 => plain.clone(),
        1 => quote!(Vector(#plain)),
        _ => quote!(Matrix(#plain)),
    }
}

/// A value of the type of `formula`, with `scalar` in every component.
fn splat(formula: &Formula, scalar: &TokenStream) -> TokenStream {
    wrapped(formula, &repeated(scalar, &array_lengths(formula.shape)))
}

fn constant(formula: &Formula, bits: &[u32]) -> TokenStream {
    let float = |&bits: &u32| Literal::f32_suffixed(f32::from_bits(bits));
    let columns = bits.chunks(formula.shape.rows.into()).map(|column| {
        let floats = column.iter().map(float);
        match formula.shape.rows {
            1 => quote!(#(#floats)*),
            _ => quote!([#(#floats),*]),
        }
    });
    match formula.shape.columns {
        1 => quote!(#(#columns)*),
        _ => quote!([#(#columns),*]),
    }
}
