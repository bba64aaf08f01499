//! Generates the Rust that computes the uniforms which the option `precompute` has added.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use shaderopt_core::BlockInput;
use shaderopt_core::internal::{Formula, Math, Notation, Operation, Scalar, sorted_set};

use crate::bindings::{Bindings, Derived};
use crate::embedding::Embedding;
use crate::rust::tokens::{array_lengths, code, flattened, ident, index, number, repeated};

/// The precomputed uniforms of all variants.
pub struct Formulas<'a> {
    /// Each gets a function. Variants that compute a uniform from the same fields share it.
    functions: Vec<Derived<'a>>,
    /// For each variant, the index in `functions` of each of its uniforms.
    variants: Vec<Vec<usize>>,
}

impl<'a> Formulas<'a> {
    /// # Errors
    /// If `Uniforms` has no field for an input.
    pub fn new(embedding: &Embedding<'a>, bindings: &Bindings) -> Result<Self, String> {
        let (mut functions, mut variants) = (Vec::new(), Vec::new());
        for variant in &embedding.variants {
            let share = |derived| {
                let known = functions.iter().position(|other| *other == derived);
                known.unwrap_or_else(|| {
                    functions.push(derived);
                    functions.len() - 1
                })
            };
            let derived = bindings.derived(variant, embedding)?;
            variants.push(derived.into_iter().map(share).collect());
        }
        Ok(Formulas {
            functions,
            variants,
        })
    }

    /// The module `precomputed`, with a function for each such uniform. It gives a compile error if
    /// the crate `shaderopt` lacks the feature `precompute`.
    pub fn module(&self) -> TokenStream {
        let functions = (0..self.functions.len()).map(|function| self.function(function));
        quote! {
            ::shaderopt::if_precompute! {
                module:
                #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
                mod precomputed {
                    use ::shaderopt::precompute::*;
                    #(#functions)*
                }
            }
        }
    }

    /// The method `Shader::derive`, or `None` if no variant has a precomputed uniform. Variants
    /// that have the same list of them share one branch of the method.
    pub fn method(&self) -> Option<TokenStream> {
        let mut alike: Vec<(&[usize], Vec<Literal>)> = Vec::new();
        for (variant, list) in self
            .variants
            .iter()
            .enumerate()
            .filter(|(_, list)| !list.is_empty())
        {
            match alike.iter_mut().find(|(other, _)| other == list) {
                Some((_, variants)) => variants.push(index(variant)),
                None => alike.push((list, vec![index(variant)])),
            }
        }
        let mut body = TokenStream::new();
        for (list, variants) in &alike {
            let updates = list.iter().enumerate();
            let updates = updates.map(|(position, &function)| self.update(position, function));
            body.extend(quote!(if [#(#variants),*].contains(&variant) { #(#updates)* }));
        }
        (!alike.is_empty()).then(|| {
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
        })
    }

    /// The statement that calls a function again if any of its inputs has changed.
    fn update(&self, position: usize, function: usize) -> TokenStream {
        let Derived { uniform, inputs } = &self.functions[function];
        let leaves = sorted_set(inputs.iter().map(|input| input.leaf));
        let leaves = leaves.into_iter().map(index);
        let (position, name) = (index(position), ident(&self.name(function)));
        let floats = flattened(&quote!(value), array_lengths(uniform.formula.shape).len());
        quote! {
            if #(has_changed(#leaves))||* {
                let value = precomputed::#name(uniforms);
                visit(#position, ::shaderopt::Numbers::Float(#floats));
            }
        }
    }

    fn function(&self, function: usize) -> TokenStream {
        let (derived, name) = (&self.functions[function], ident(&self.name(function)));
        let (doc, formula) = (code(&derived.uniform.expression), &derived.uniform.formula);
        let ty = repeated(quote!(f32), &array_lengths(formula.shape));
        let value = FormulaWriter(derived).plain(formula);
        quote!(#[doc = #doc] pub fn #name(uniforms: &super::Uniforms) -> #ty { #value })
    }

    /// A function is named after its uniform. Two targets may mean different blocks by one name, and
    /// the later function then gets a number too.
    fn name(&self, function: usize) -> String {
        let name = &self.functions[function].uniform.name;
        if (self.functions[..function].iter()).any(|other| other.uniform.name == *name) {
            return format!("{name}_{function}");
        }
        name.clone()
    }
}

/// Writes the formula of one uniform.
struct FormulaWriter<'a>(&'a Derived<'a>);

impl FormulaWriter<'_> {
    /// An expression for the value of `formula` as an `f32` or a plain array.
    fn plain(&self, formula: &Formula) -> TokenStream {
        let value = self.expression(formula);
        match formula.notation() {
            _ if formula.shape.components() == 1 => value,
            Some(Notation::Prefix(_) | Notation::Infix(_)) => quote!((#value).0),
            _ => quote!(#value.0),
        }
    }

    /// An expression for the value of `formula` as an `f32`, a `Vector` or a `Matrix`. The last two
    /// are the wrappers in `shaderopt::precompute`, which have GLSL's operators.
    fn expression(&self, formula: &Formula) -> TokenStream {
        let first = || self.operand(formula, 0);
        let [columns, rows] = [formula.shape.columns, formula.shape.rows].map(number);
        match &formula.operation {
            Operation::Uniform(name) | Operation::Member(BlockInput { name, .. }) => {
                wrapped(formula, &self.uniform(formula, name))
            }
            Operation::Constant(bits) => wrapped(formula, &constant(formula, bits)),
            Operation::Math(_) => self.arithmetic(formula),
            // `uniform` has already converted integers and booleans to floats.
            Operation::Convert => first(),
            Operation::Swizzle(lanes) => {
                let (vector, numbers) = (first(), lanes.iter().copied().map(number));
                match lanes.len() {
                    1 => quote!(#vector[#(#numbers)*]),
                    _ => quote!(#vector.pick([#(#numbers),*])),
                }
            }
            &Operation::Column(column) => {
                let (matrix, column) = (first(), number(column));
                quote!(#matrix.column(#column))
            }
            Operation::Construct => self.constructor(formula),
            Operation::Resize => {
                let matrix = self.expression(&formula.operands[0]);
                quote!(Matrix::resize::<#columns, #rows>(#matrix))
            }
        }
    }

    fn operand(&self, formula: &Formula, position: usize) -> TokenStream {
        let operand = self.expression(&formula.operands[position]);
        if formula.needs_parentheses(position) {
            quote!((#operand))
        } else {
            operand
        }
    }

    fn arithmetic(&self, formula: &Formula) -> TokenStream {
        let symbol = |text: &str| text.parse::<TokenStream>().expect("an operator");
        let name = match formula.notation() {
            Some(Notation::Infix(text)) => {
                let (left, right) = (self.operand(formula, 0), self.operand(formula, 1));
                let operator = symbol(text);
                return quote!(#left #operator #right);
            }
            _ if formula.operation == Operation::Math(Math::Atan2) => ident("atan2"),
            Some(Notation::Function("matrixCompMult")) => ident("matrix_comp_mult"),
            Some(Notation::Function("outerProduct")) => ident("outer_product"),
            Some(Notation::Function(name)) => ident(name),
            _ => {
                let operand = self.operand(formula, 0);
                return quote!(-#operand);
            }
        };
        let argument = |operand: &Formula| {
            let value = self.expression(operand);
            if formula.repeats(operand) {
                splat(formula, &value)
            } else {
                value
            }
        };
        let arguments = formula.operands.iter().map(argument);
        let arguments: Vec<TokenStream> = arguments.collect();
        quote!(#name(#(#arguments),*))
    }

    fn constructor(&self, formula: &Formula) -> TokenStream {
        let parts = formula.operands.iter().map(|part| self.plain(part));
        let parts: Vec<TokenStream> = parts.collect();
        let is_scalar = |part: &Formula| part.shape.components() == 1;
        let are_scalars = formula.operands.iter().all(is_scalar);
        if let (true, [scalar]) = (are_scalars, parts.as_slice()) {
            return splat(formula, scalar);
        }
        if are_scalars || formula.shape.columns > 1 {
            return wrapped(formula, &quote!([#(#parts),*]));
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
        quote!(Vector::<#rows>::join(&[#(#slices),*]))
    }

    /// An expression that reads the input `name` from `Uniforms`, as floats.
    fn uniform(&self, formula: &Formula, name: &str) -> TokenStream {
        let mut inputs = self.0.uniform.inputs.iter().zip(&self.0.inputs);
        let (_, input) = inputs
            .find(|&(known, _)| known == name)
            .expect("every input is listed");
        let path: TokenStream = input
            .path
            .parse()
            .expect("a path has only identifiers and indices");
        match (formula.shape.scalar, formula.shape.rows) {
            (Scalar::Float, _) => quote!(uniforms.#path),
            (_, 1) => quote!(float(uniforms.#path)),
            _ => quote!(uniforms.#path.map(float)),
        }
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
