//! Gives each `sampler2D(texture, state)` a variable of its own, also across calls.

use crate::ir::{Action, Builder, Module, Op, Rewriter, Value, Variable, VariableId};
use crate::language::{OpaqueClass, Storage, Type};

/// A texture with one sampler state.
#[derive(Clone)]
pub struct Pair {
    /// The new sampler. It is an array if the texture is one, and a parameter if either half is one.
    pub combined: VariableId,
    pub texture: VariableId,
    /// `None` for a function that needs no state, such as `texelFetch`.
    pub state: Option<VariableId>,
    /// Which element, if the state is an array.
    pub indices: Vec<u32>,
}

/// Replaces every [`Op::CombineSampler`], and lets each function take its pairs in place of their
/// halves. Every index into an array of sampler states must be a constant.
pub fn combine(module: &mut Module) -> Vec<Pair> {
    let mut pairs = Pairs(Vec::new());
    // This puts the pairs in the order of the source.
    for value in module.values() {
        if let (Op::CombineSampler, &[texture, state]) = (module.op(value), module.operands(value))
            && module.is_fixed_place(state)
        {
            pairs.variable(module, module.ty(value), module.root(texture), Some(state));
        }
    }
    // Callees are rewritten first, so all their pairs are known at a call.
    module.rewrite(
        &mut |r: &mut Rewriter, value| match (r.op(value), r.operands(value)) {
            (Op::CombineSampler, &[texture, state]) => {
                let ty = r.ty(value);
                Action::Replace(pairs.place(r, ty, texture, Some(state)))
            }
            (Op::Intrinsic(_), &[texture, ..]) => {
                if let Type::Opaque(opaque) = r.ty(texture)
                    && opaque.class == OpaqueClass::Texture
                {
                    let sampler = pairs.place(r, Type::Opaque(opaque.sampler()), texture, None);
                    r.set_operand(value, 0, sampler);
                    r.changed = true;
                }
                Action::Keep
            }
            (Op::Call(callee), arguments)
                if r[callee].params.iter().any(|&param| is_half(r, param)) =>
            {
                let (params, arguments) = (r[callee].params.clone(), arguments.to_vec());
                let arguments = pairs.arguments(r, &params, &arguments);
                Action::Replace(r.call(callee, &arguments))
            }
            _ => Action::Keep,
        },
    );
    for function in module.functions.handles() {
        let mut params = module[function].params.clone();
        let added = pairs.made_from(&params);
        params.retain(|&param| !is_half(module, param));
        params.extend(added.iter().map(|pair| pair.combined));
        module[function].params = params;
    }
    pairs.0
}

/// Whether a variable is a texture or a sampler state, or an array of them.
pub fn is_half(module: &Module, id: VariableId) -> bool {
    module.types.innermost(module[id].ty).is_half_a_sampler()
}

struct Pairs(Vec<Pair>);

impl Pairs {
    fn place(&mut self, b: &mut Builder, ty: Type, texture: Value, state: Option<Value>) -> Value {
        if b.op(texture) == Op::ElementPlace {
            let array = self.place(b, ty, b.operand(texture, 0), state);
            return b.element(array, b.operand(texture, 1));
        }
        let texture = b.root(texture);
        let combined = self.variable(b, ty, texture, state);
        b.place_of(combined)
    }

    fn variable(
        &mut self,
        module: &mut Module,
        ty: Type,
        texture: VariableId,
        mut place: Option<Value>,
    ) -> VariableId {
        let (state, model) = (
            place.map(|place| module.root(place)),
            module[texture].clone(),
        );
        let mut indices = Vec::new();
        while let Some(element) = place
            && let Some(index) = module.fixed_index(element)
        {
            indices.insert(0, index);
            place = Some(module.operand(element, 0));
        }
        let ty = module.types.with_innermost(model.ty, ty);
        let is_same = |pair: &&Pair| {
            (pair.texture, pair.state, module[pair.combined].ty) == (texture, state, ty)
                && pair.indices == indices
        };
        if let Some(pair) = self.0.iter().find(is_same) {
            return pair.combined;
        }
        let storage = match (model.storage, state) {
            (Storage::Uniform, Some(state)) => module[state].storage,
            (storage, _) => storage,
        };
        let combined = module.variables.push(Variable {
            ty,
            storage,
            ..model
        });
        self.0.push(Pair {
            combined,
            texture,
            state,
            indices,
        });
        combined
    }

    fn made_from(&self, params: &[VariableId]) -> Vec<Pair> {
        let mut pairs = self.0.clone();
        pairs.retain(|pair| {
            params.contains(&pair.texture)
                || pair.state.is_some_and(|state| params.contains(&state))
        });
        pairs
    }

    /// The arguments of a call, with the callee's pairs in place of their halves.
    fn arguments(&mut self, b: &mut Builder, params: &[VariableId], old: &[Value]) -> Vec<Value> {
        let kept = params
            .iter()
            .zip(old)
            .filter(|&(&param, _)| !is_half(b, param));
        let mut arguments: Vec<Value> = kept.map(|(_, &argument)| argument).collect();
        for pair in self.made_from(params) {
            let mut place = |half| {
                let position = params.iter().position(|&param| param == half);
                position.map_or_else(|| b.place_of(half), |position| old[position])
            };
            let (texture, mut state) = (place(pair.texture), pair.state.map(place));
            for &index in &pair.indices {
                state = state.map(|array| b.part(array, index));
            }
            let ty = b.types.innermost(b[pair.combined].ty);
            arguments.push(self.place(b, ty, texture, state));
        }
        arguments
    }
}
