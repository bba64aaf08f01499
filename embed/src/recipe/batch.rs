//! Compiles together those combinations that can share work.

use shaderopt_core::internal::{Platform, optimize_for_each};
use shaderopt_core::{Error, Output, Source};

use super::Combination;

/// Consecutive combinations that differ only in their target, and whose targets read the source in
/// the same way. One thread compiles a whole batch.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    sources: &'a [Source],
    /// At least one.
    pub combinations: &'a [Combination],
}

impl<'a> Batch<'a> {
    /// Splits the combinations of one program into batches, and keeps their order.
    pub fn all(sources: &'a [Source], combinations: &'a [Combination]) -> Vec<Batch<'a>> {
        let are_alike = |a: &Combination, b: &Combination| {
            // The target is the last choice.
            let variant = ..a.choices.len().saturating_sub(1);
            a.target.is_some()
                && a.target.map(Platform::api) == b.target.map(Platform::api)
                && a.choices[variant] == b.choices[variant]
        };
        let batch = |combinations| Batch {
            sources,
            combinations,
        };
        combinations.chunk_by(are_alike).map(batch).collect()
    }

    /// The result of each combination.
    pub fn compile(&self) -> Vec<Result<Output, Error>> {
        let targets = self.combinations.iter().map(|it| it.options.target.clone());
        let options = &self.combinations[0].options;
        optimize_for_each(self.sources, options, &Vec::from_iter(targets))
    }
}
