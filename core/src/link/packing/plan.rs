//! Decides which components share each slot. It changes no code.
//!
//! Varyings of one [`Class`] form a pool, and each pool takes its live components divided by four,
//! rounded up. Within that, as many varyings as possible keep their names.

use super::bins;
use crate::language::{Rectangle, SLOT_WIDTH, Scalar, rows_needed};
use crate::link::interface::{Class, Component, Leaf, PackBlocker, Traits, Varying};

/// What a boundary allows.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Every module has `floatBitsToInt` and its kin.
    pub has_bit_casts: bool,
    /// The rows that the input takes under the packing algorithm of ES 1.00.
    pub most_rows: usize,
    /// The slots that every driver has.
    pub guaranteed: usize,
}

impl Rules {
    /// Components may share a slot if they have the same class and this is the same.
    pub fn family(&self, class: &Class, scalar: Scalar) -> Scalar {
        let is_word = class.all(Traits::has_full_precision) && !scalar.is_64_bit();
        let casts = self.has_bit_casts && class.all(Traits::is_flat);
        if is_word && (scalar.is_integer() || casts) {
            Scalar::Int
        } else {
            scalar
        }
    }
}

/// A new varying that carries components of old ones.
#[derive(Clone, Debug)]
pub struct Slot {
    pub components: Vec<Component>,
    pub class: Class,
    pub scalar: Scalar,
    pub width: u8,
}

#[derive(Debug, Default)]
pub struct Plan {
    pub slots: Vec<Slot>,
    /// For each varying, whether its components are in the new slots.
    pub is_packed: Vec<bool>,
}

/// The width to declare for `count` components. Adreno 3xx loses flat scalars.
pub fn declared_width(class: &Class, count: u8) -> u8 {
    if class.consumer().is_flat() {
        count.max(2)
    } else {
        count
    }
}

/// Live components that may share slots.
pub struct Pool<'a> {
    pub class: &'a Class,
    pub family: Scalar,
    pub count: usize,
}

/// The pools of a boundary.
pub struct Pools<'a> {
    rules: Rules,
    pub pools: Vec<Pool<'a>>,
}

impl<'a> Pools<'a> {
    pub fn new(rules: Rules, leaves: impl Iterator<Item = &'a Leaf>) -> Self {
        let mut pools = Pools {
            rules,
            pools: Vec::new(),
        };
        for leaf in leaves {
            let pool = pools.position(&leaf.class, leaf.scalar);
            pools.pools[pool].count +=
                leaf.live.count() as usize * if leaf.scalar.is_64_bit() { 2 } else { 1 };
        }
        pools
    }

    /// The pool for such components, which starts empty.
    pub fn position(&mut self, class: &'a Class, scalar: Scalar) -> usize {
        let family = self.rules.family(class, scalar);
        let known = self
            .pools
            .iter()
            .position(|pool| pool.family == family && pool.class == class);
        known.unwrap_or_else(|| {
            self.pools.push(Pool {
                class,
                family,
                count: 0,
            });
            self.pools.len() - 1
        })
    }

    pub fn fewest_slots(&self) -> usize {
        self.pools
            .iter()
            .map(|pool| pool.count.div_ceil(SLOT_WIDTH))
            .sum()
    }
}

impl Plan {
    /// Texture coordinates stay whole, unless the program fits every driver only if they do not.
    pub fn new(varyings: &mut [Varying], rules: Rules) -> Plan {
        let rows = |plan: &Plan, varyings: &[Varying]| rows_needed(&plan.rectangles(varyings));
        let plan = Plan::within_rows(varyings, rules);
        if rows(&plan, varyings) <= rules.guaranteed {
            return plan;
        }
        let mut released = varyings.to_vec();
        released.iter_mut().for_each(Varying::release_coordinates);
        let tighter = Plan::within_rows(&mut released, rules);
        if rows(&tighter, &released) > rules.guaranteed {
            return plan;
        }
        varyings.clone_from_slice(&released);
        tighter
    }

    /// Holds further varyings in place where packing them would take too many rows.
    fn within_rows(varyings: &mut [Varying], rules: Rules) -> Plan {
        loop {
            let plan = Plan::tightest(varyings, rules);
            let emptiest = plan.slots.iter().min_by_key(|slot| slot.components.len());
            match emptiest {
                Some(slot) if rows_needed(&plan.rectangles(varyings)) > rules.most_rows => {
                    for component in &slot.components {
                        varyings[component.varying].pack_blocker = Some(PackBlocker::Rows);
                    }
                }
                _ => return plan,
            }
        }
    }

    /// The varyings that keep their declarations.
    pub fn unpacked<'a>(&self, varyings: &'a [Varying]) -> impl Iterator<Item = &'a Varying> {
        let all = varyings.iter().zip(&self.is_packed);
        all.filter_map(|(varying, is_packed)| (!is_packed && varying.is_live()).then_some(varying))
    }

    pub fn rectangles(&self, varyings: &[Varying]) -> Vec<Rectangle> {
        let packed = self.slots.iter().map(|slot| Rectangle {
            width: slot.width.into(),
            height: 1,
        });
        let unpacked = self
            .unpacked(varyings)
            .flat_map(|varying| &varying.rectangles);
        unpacked.copied().chain(packed).collect()
    }

    pub fn slot_count(&self, varyings: &[Varying]) -> usize {
        self.slots.len() + self.unpacked(varyings).map(Varying::slots).sum::<usize>()
    }

    fn tightest(varyings: &[Varying], rules: Rules) -> Plan {
        let is_free = |varying: &Varying| varying.is_live() && varying.pack_blocker.is_none();
        let mut plan = Plan {
            slots: Vec::new(),
            is_packed: varyings.iter().map(is_free).collect(),
        };
        let free = varyings.iter().filter(|varying| is_free(varying));
        let mut pools = Pools::new(rules, free.flat_map(|varying| &varying.leaves));
        plan.spare_aggregates(varyings, &mut pools);

        let mut vectors: Vec<Vec<Vec<Component>>> = vec![Vec::new(); pools.pools.len()];
        for (varying, own) in varyings
            .iter()
            .enumerate()
            .filter(|(index, _)| plan.is_packed[*index])
        {
            for (leaf, own) in own
                .leaves
                .iter()
                .enumerate()
                .filter(|(_, leaf)| !leaf.live.is_empty())
            {
                let component = |&lane: &u8| Component {
                    varying,
                    leaf,
                    lane,
                };
                let vector = own.live.swizzle().lanes().iter().map(component).collect();
                vectors[pools.position(&own.class, own.scalar)].push(vector);
            }
        }
        for vectors in &vectors {
            for components in fill(varyings, vectors) {
                plan.add_slot(varyings, components);
            }
        }
        plan
    }

    /// Leaves an array, matrix, struct or block alone where its gaps cost no slot.
    fn spare_aggregates<'a>(&mut self, varyings: &'a [Varying], pools: &mut Pools<'a>) {
        let slack = |pool: &Pool| pool.count.next_multiple_of(SLOT_WIDTH) - pool.count;
        let mut spare: Vec<usize> = pools.pools.iter().map(slack).collect();
        for (varying, is_packed) in varyings.iter().zip(&mut self.is_packed) {
            if !*is_packed || varying.leaves.len() < 2 {
                continue;
            }
            let mut gaps = vec![0; spare.len()];
            for leaf in &varying.leaves {
                gaps[pools.position(&leaf.class, leaf.scalar)] +=
                    SLOT_WIDTH - leaf.live.count() as usize;
            }
            if gaps.iter().zip(&spare).all(|(gap, spare)| gap <= spare) {
                *is_packed = false;
                spare
                    .iter_mut()
                    .zip(gaps)
                    .for_each(|(spare, gap)| *spare -= gap);
            }
        }
    }

    fn add_slot(&mut self, varyings: &[Varying], components: Vec<Component>) {
        let first = components[0].leaf(varyings);
        let width = declared_width(&first.class, components.len() as u8);
        if let Some(owner) = sole_owner(varyings, &components)
            && width >= first.width
        {
            self.is_packed[owner] = false;
            return;
        }
        let mut scalars = components
            .iter()
            .map(|component| component.leaf(varyings).scalar);
        self.slots.push(Slot {
            class: first.class.clone(),
            // Floats ride in integer slots, since a float slot might not keep an integer's bits.
            scalar: scalars
                .find(|scalar| scalar.is_integer())
                .unwrap_or(first.scalar),
            width,
            components,
        });
    }
}

/// The scalar or vector varying of which these are just the live components.
pub fn sole_owner(varyings: &[Varying], components: &[Component]) -> Option<usize> {
    let owner = components[0].varying;
    let [leaf] = &varyings[owner].leaves[..] else {
        return None;
    };
    let is_alone = components.iter().all(|own| own.varying == owner);
    (is_alone && components.len() == leaf.live.count() as usize).then_some(owner)
}

/// Fills the slots of one pool. Scalar types mix only where that saves a slot.
fn fill(varyings: &[Varying], vectors: &[Vec<Component>]) -> Vec<Vec<Component>> {
    let is_coordinate = |component: Component| component.leaf(varyings).is_coordinate;
    let fit = |vectors: &[Vec<Component>]| bins::fit(vectors, is_coordinate);
    let mut apart = Vec::new();
    for scalar in [Scalar::Float, Scalar::Int, Scalar::Uint] {
        let own = vectors
            .iter()
            .filter(|vector| vector[0].leaf(varyings).scalar == scalar);
        apart.extend(fit(&own.cloned().collect::<Vec<_>>()));
    }
    let mixed = fit(vectors);
    if mixed.len() < apart.len() {
        mixed
    } else {
        apart
    }
}
