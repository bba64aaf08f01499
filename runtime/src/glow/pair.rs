//! Links a program together with the second one that the option `usually` makes, and chooses between them.
//!
//! Each of the two has its own locations, buffers and record of the values that it holds. So a switch
//! is no different from binding another program, and allocates nothing.

use glow::Context;

use super::Error;
use super::link::{Linked, Started};
use super::request::LinkRequest;
use crate::Duty;
use crate::internal::{Leaves, UsualScalar};
use crate::usually::has_values;

/// The general program, and the specialized one if there is any. `T` is their code, or their state in GL.
pub struct Pair<T> {
    pub general: T,
    pub specialized: Option<T>,
    /// The values for which `specialized` is right, ordered by leaf.
    pub values: Vec<UsualScalar>,
}

/// The GLSL of each stage of both programs.
pub struct Code<'a> {
    pub stages: Pair<Vec<(u32, &'a str)>>,
    /// What that GLSL asks of the application. After a reload, this may differ from the variant's list.
    pub duties: &'a [Duty],
}

impl<T> Pair<T> {
    pub fn both(&self) -> impl Iterator<Item = &T> {
        std::iter::once(&self.general).chain(&self.specialized)
    }

    pub fn into_both(self) -> impl Iterator<Item = T> {
        std::iter::once(self.general).chain(self.specialized)
    }

    /// The program to draw `uniforms` with, and whether that is the specialized one.
    #[inline]
    pub fn choose(&mut self, uniforms: &impl Leaves) -> (&mut T, bool) {
        match &mut self.specialized {
            Some(specialized) if has_values(uniforms, &self.values) => (specialized, true),
            _ => (&mut self.general, false),
        }
    }
}

impl Pair<Started> {
    pub fn delete(self, gl: &Context) {
        self.into_both().for_each(|started| started.delete(gl));
    }
}

impl Pair<Linked> {
    pub fn delete(self, gl: &Context) {
        self.into_both().for_each(|linked| linked.delete(gl));
    }
}

impl LinkRequest {
    /// The code from the build.
    pub fn code(&self) -> Code<'static> {
        let specialized = self.variant.specialized;
        let stages = Pair {
            general: self.variant.stages.to_vec(),
            specialized: specialized.map(|it| it.stages.to_vec()),
            values: specialized.map_or(Vec::new(), |it| it.values.to_vec()),
        };
        let duties = self.variant.duties;
        Code { stages, duties }
    }

    pub fn link_pair(&self, gl: &Context, code: Code) -> Result<Pair<Linked>, Error> {
        self.finish_pair(gl, self.start_pair(gl, code)?)
    }

    pub fn start_pair(&self, gl: &Context, code: Code) -> Result<Pair<Started>, Error> {
        let Code { stages, duties } = code;
        super::duties::check(gl, self, duties)?;
        Ok(Pair {
            general: self.start(gl, &stages.general, duties)?,
            specialized: (stages.specialized).and_then(|it| self.start(gl, &it, duties).ok()),
            values: stages.values,
        })
    }

    /// The general program draws the same picture. So it is no error if the driver refuses only the
    /// specialized one, or gives its attributes other locations. That program is then left out.
    pub fn finish_pair(&self, gl: &Context, started: Pair<Started>) -> Result<Pair<Linked>, Error> {
        let general = match self.finish(gl, started.general) {
            Ok(general) => general,
            Err(error) => {
                started.specialized.into_iter().for_each(|it| it.delete(gl));
                return Err(error);
            }
        };
        let mut specialized = started.specialized.and_then(|it| self.finish(gl, it).ok());
        if let Some(unfit) =
            specialized.take_if(|it| !it.attributes.are_fed_by(&general.attributes))
        {
            unfit.delete(gl);
        }
        Ok(Pair {
            general,
            specialized,
            values: started.values,
        })
    }
}
