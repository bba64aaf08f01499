//! One program of a build.

use shaderopt_embed::Recipe;

use crate::Error;

pub struct Unit {
    pub name: String,
    pub module: String,
    /// What to compile, or an error in the way that the user described the program.
    pub recipe: Result<Recipe, String>,
}

impl Unit {
    pub fn error(&self, fault: &str) -> Error {
        Error::new(format!("program `{}`: {fault}", self.name))
    }
}
