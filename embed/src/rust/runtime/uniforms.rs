//! Generates the struct `Uniforms`, and the module `types` with the structs in it.

use proc_macro2::TokenStream;
use quote::quote;
use shaderopt_core::ConstantValue;
use shaderopt_core::internal::{Kind, Scalar, sort_by_key};

use crate::bindings::{Bindings, Leaf, SharedBlock, Value, ValueStruct};
use crate::names::{Case, Scope};
use crate::rust::reflection::type_of;
use crate::rust::sharing::Shareable;
use crate::rust::tokens::{
    array_lengths, code, constant_value, flattened, ident, number, repeated, scalar_type,
    scalar_variant,
};

/// `shareable` gets the structs of the module `types`.
pub fn items(bindings: &Bindings, shareable: &mut Shareable) -> TokenStream {
    let mut doc = "A value for each uniform and uniform block.".to_owned();
    for name in &bindings.left_out {
        doc += &format!(
            " {} has no field, because only the driver knows its size, or because only Vulkan has one of its types.",
            code(name)
        );
    }
    let fields = Fields {
        values: &bindings.uniforms,
        structs: &bindings.structs,
        module: quote!(types::),
    };
    let (leaves, images) = bindings.leaves.split_at(bindings.field_leaves);
    let definition = fields.definition("Uniforms", &doc, images);
    let default = bindings
        .has_default
        .then(|| default(&fields, leaves, &bindings.shared));
    let types = (!bindings.structs.is_empty()).then(|| types(&bindings.structs, shareable));
    let image_units = (!images.is_empty()).then(|| image_units(images));
    quote!(#definition #default #types #image_units)
}

/// The module that tells the application the unit of each of these `images`.
fn image_units(images: &[Leaf]) -> TokenStream {
    let variables = images.iter().map(|image| &image.variable);
    let names = Scope::default().add_all(variables.clone().map(|v| &*v.name), Case::Upper);
    let names = names.iter().map(|name| ident(name));
    let docs = variables.map(|variable| code(&variable.name));
    let units = images.iter().map(|i| scalar(Kind::Image, i.default[0]));
    quote! {
        #[doc = "The unit of each image. An array takes consecutive units."]
        pub mod image_units { #(#[doc = #docs] pub const #names: ::shaderopt::Unit = #units;)* }
    }
}

fn types(structs: &[ValueStruct], shareable: &mut Shareable) -> TokenStream {
    let items = structs.iter().map(|ty| {
        let fields = Fields {
            values: &ty.fields,
            structs,
            module: TokenStream::new(),
        };
        let definition = fields.definition(&ty.name, &format!("A {}.", code(&ty.glsl_name)), &[]);
        let (name, zero) = (ident(&ty.name), fields.zero());
        let items = quote! {
            #definition
            impl ::core::default::Default for #name {
                fn default() -> Self { #zero }
            }
        };
        let nested = ty.fields.iter().filter_map(|field| field.of_struct);
        shareable.mark(&ty.name, nested.map(|at| &*structs[at].name), items)
    });
    quote! {
        #[doc = "The structs and blocks in `Uniforms`."]
        pub mod types { #(#items)* }
    }
}

/// Implements `Default` with the initializers and units of `leaves`. If there are `shared` blocks, it
/// defines `new` instead, which takes them: a default could only give each a value of its own.
fn default(fields: &Fields, leaves: &[Leaf], shared: &[SharedBlock]) -> TokenStream {
    let zero = fields.zero();
    let stated = leaves.iter().filter(|leaf| !leaf.default.is_empty());
    let assignments: TokenStream = stated.map(assignment).collect();
    let body = if assignments.is_empty() {
        zero
    } else {
        quote!(let mut uniforms = #zero; #assignments uniforms)
    };
    let doc =
        "The initializers of the source, a separate unit for each sampler, and otherwise zero.";
    if shared.is_empty() {
        return quote! {
            impl ::core::default::Default for Uniforms {
                #[doc = #doc]
                fn default() -> Self { #body }
            }
        };
    }
    let mut shared = Vec::from_iter(shared);
    sort_by_key(&mut shared, |block| block.position);
    let parameters = shared.iter().map(|block| {
        let value = &fields.values[block.field];
        let (name, ty) = (ident(&value.name), fields.ty(value));
        quote!(#name: &#ty)
    });
    quote! {
        impl Uniforms {
            #[doc = #doc]
            #[doc = "The shared blocks are handles to the values that you pass."]
            #[must_use]
            #[allow(clippy::too_many_arguments)]
            pub fn new(#(#parameters),*) -> Self { #body }
        }
    }
}

/// The statement that gives `leaf` its default value.
fn assignment(leaf: &Leaf) -> TokenStream {
    let path: TokenStream = leaf.path.parse().expect("it has identifiers and indices");
    let lengths = dimensions(leaf.variable.kind, leaf.variable.array_size.as_slice());
    let value = array(
        leaf.variable.kind,
        &lengths,
        &mut leaf.default.iter().copied(),
    );
    quote!(uniforms.#path = #value;)
}

/// A nested array literal with these `lengths`, filled from `numbers` and then with zeros.
fn array(kind: Kind, lengths: &[u32], numbers: &mut dyn Iterator<Item = f64>) -> TokenStream {
    let Some((&length, inner)) = lengths.split_first() else {
        return scalar(kind, numbers.next().unwrap_or(0.0));
    };
    let elements = (0..length).map(|_| array(kind, inner, numbers));
    quote!([#(#elements),*])
}

fn scalar(kind: Kind, value: f64) -> TokenStream {
    let Kind::Numbers(shape) = kind else {
        let unit = number(value as u32);
        return quote!(::shaderopt::Unit(#unit));
    };
    let constant = match shape.scalar {
        Scalar::Bool => ConstantValue::Bool(value != 0.0),
        scalar if scalar.is_signed_integer() => ConstantValue::Int(value as i32),
        scalar if scalar.is_integer() => ConstantValue::Uint(value as u32),
        Scalar::Float => ConstantValue::Float(value as f32),
        _ => ConstantValue::Double(value),
    };
    constant_value(&constant)
}

/// The array lengths of a field's Rust type: those of the GLSL array, followed by one for a vector
/// or two for a matrix.
fn dimensions(kind: Kind, array_sizes: &[u32]) -> Vec<u32> {
    let mut lengths = array_sizes.to_vec();
    if let Kind::Numbers(shape) = kind {
        lengths.extend(array_lengths(shape));
    }
    lengths
}

/// The fields of one struct.
struct Fields<'a> {
    values: &'a [Value],
    structs: &'a [ValueStruct],
    /// The path from that struct's module to the module that holds `structs`.
    module: TokenStream,
}

impl Fields<'_> {
    /// The definition of the struct, and its implementation of `Leaves`. That visits the fields,
    /// and then the fixed units of `images`.
    fn definition(&self, name: &str, doc: &str, images: &[Leaf]) -> TokenStream {
        let name = ident(name);
        let fields = self.values.iter().map(|value| {
            let (doc, name) = (code(&value.declaration), ident(&value.name));
            let ty = self.ty(value);
            quote!(#[doc = #doc] pub #name: #ty)
        });
        let visit_image = |image: &Leaf| {
            let units = image.default.iter().map(|&unit| scalar(Kind::Image, unit));
            quote!(visit(::shaderopt::Type::Image, ::shaderopt::Numbers::Unit(&[#(#units),*]));)
        };
        let images: TokenStream = images.iter().map(visit_image).collect();
        let visits = self.values.iter().map(visit);
        let has_shared = self.values.iter().any(|value| value.is_shared);
        let copy = (!has_shared).then(|| quote!(Copy,));
        let accept = has_shared.then(|| self.accept(&images));
        quote! {
            #[doc = #doc]
            #[derive(Clone, #copy Debug, PartialEq)]
            pub struct #name { #(#fields),* }
            impl ::shaderopt::internal::Leaves for #name {
                #[inline]
                #[allow(unused_variables)]
                fn each(&self, visit: &mut impl ::core::ops::FnMut(::shaderopt::Type, ::shaderopt::Numbers<'_>)) {
                    #(#visits)*
                    #images
                }
                #accept
            }
        }
    }

    /// The method `Leaves::accept` of a struct with shared blocks. `images` visits the last leaves.
    fn accept(&self, images: &TokenStream) -> TokenStream {
        let leaves = |visits: &TokenStream| {
            quote! {
                let visit = &mut |ty: ::shaderopt::Type, value: ::shaderopt::Numbers<'_>| visitor.leaf(ty, value);
                #visits
            }
        };
        let fields = self.values.iter().map(|value| {
            let name = ident(&value.name);
            if value.is_shared {
                quote!(visitor.shared(&self.#name);)
            } else {
                leaves(&visit(value))
            }
        });
        let images = (!images.is_empty()).then(|| leaves(images));
        quote! {
            #[inline]
            fn accept(&self, visitor: &mut impl ::shaderopt::internal::Visitor) { #(#fields)* #images }
        }
    }

    /// The Rust type of a field.
    fn ty(&self, value: &Value) -> TokenStream {
        let ty = repeated(
            self.element(value),
            &dimensions(value.kind, &value.array_sizes),
        );
        if value.is_shared {
            quote!(::shaderopt::Shared<#ty>)
        } else {
            ty
        }
    }

    /// An expression for the struct with zero in every field. A shared block is a clone of the variable
    /// that has the name of its field.
    fn zero(&self) -> TokenStream {
        let fields = self.values.iter().map(|value| {
            let element = match value.kind {
                Kind::Struct if value.is_shared => {
                    let name = ident(&value.name);
                    quote!(#name.clone())
                }
                Kind::Struct => {
                    let ty = self.element(value);
                    quote!(<#ty as ::core::default::Default>::default())
                }
                kind => scalar(kind, 0.0),
            };
            let zero = repeated(element, &dimensions(value.kind, &value.array_sizes));
            let name = ident(&value.name);
            quote!(#name: #zero)
        });
        quote!(Self { #(#fields),* })
    }

    /// The Rust type of the innermost elements of a field.
    fn element(&self, value: &Value) -> TokenStream {
        match (value.kind, value.of_struct) {
            (_, Some(position)) => {
                let (module, name) = (&self.module, ident(&self.structs[position].name));
                quote!(#module #name)
            }
            (Kind::Numbers(shape), _) => {
                let name = scalar_type(shape.scalar);
                quote!(#name)
            }
            _ => quote!(::shaderopt::Unit),
        }
    }
}

/// The statement that calls `visit` for each leaf of a field, in the order of [`Bindings::leaves`].
/// The innermost array of numbers is one leaf, so the statement loops over the other dimensions.
fn visit(value: &Value) -> TokenStream {
    let name = ident(&value.name);
    let kept = usize::from(value.kind != Kind::Struct).min(value.array_sizes.len());
    let (outer, inner) = value.array_sizes.split_at(value.array_sizes.len() - kept);
    if outer.is_empty() {
        return visit_one(&quote!(self.#name), value.kind, inner);
    }
    let elements = flattened(&quote!(self.#name), outer.len());
    let body = visit_one(&quote!(element), value.kind, inner);
    quote!(for element in #elements { #body })
}

/// The statement that visits `place`, which is a struct or a single leaf.
fn visit_one(place: &TokenStream, kind: Kind, array_sizes: &[u32]) -> TokenStream {
    let variant = match kind {
        Kind::Struct => return quote!(#place.each(visit);),
        Kind::Numbers(shape) => scalar_variant(shape.scalar),
        _ => ident("Unit"),
    };
    let numbers = match dimensions(kind, array_sizes).len() {
        1 => quote!(#place.as_slice()),
        count => flattened(place, count),
    };
    let ty = type_of(kind, &quote!(::shaderopt));
    quote!(visit(#ty, ::shaderopt::Numbers::#variant(#numbers));)
}
