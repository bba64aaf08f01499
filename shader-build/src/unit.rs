//! One program of a build.

use shaderopt_embed::Recipe;

use crate::Error;

pub struct Unit {
    pub name: String,
    pub module: String,
    /// What to compile, or what is wrong with its description.
    pub recipe: Result<Recipe, String>,
}

impl Unit {
    pub fn error(&self, fault: &str) -> Error {
        Error::new(format!("program `{}`: {fault}", self.name))
    }
}
