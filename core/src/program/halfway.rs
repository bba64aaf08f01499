//! A program that is read and optimized, but not yet translated.
//!
//! Getting there takes most of the time, and seldom depends on more than the target's API. So when a
//! program has several targets, the first hands a copy to each of the others for which the work would
//! have come out the same. [`TrackedPlatform`](crate::language::TrackedPlatform) tells which those are.

use super::passes::{Optimized, Problems, Schedule};
use super::read::Specializations;
use super::request::Request;
use crate::diagnostic::Problem;
use crate::source::Sources;

/// The compilation of a program for one of its targets.
pub struct Job<'a> {
    pub sources: Sources,
    /// An error if the options are wrong, or a file cannot be read.
    pub request: &'a Result<Request<'a>, Vec<Problem>>,
    /// Set if an earlier job has done the first half of this one.
    pub head_start: Option<Halfway<'a>>,
}

pub struct Halfway<'a> {
    pub program: Specializations<'a>,
    pub schedule: Schedule<'a>,
    /// The number of operations in each stage, before optimization.
    pub operations: Vec<usize>,
    pub optimized: Result<Optimized, Problems>,
}

impl<'a> Halfway<'a> {
    /// Gives a copy to each of `jobs` that would come to the same point by itself.
    pub fn share(&self, sources: &Sources, jobs: &mut [Job<'a>]) {
        let ours = self.program.request;
        let Some(target) = ours.target.as_ref().filter(|_| !jobs.is_empty()) else {
            return;
        };
        let assumptions = target.assumptions();
        for job in jobs {
            if let (Ok(theirs), None) = (job.request, &job.head_start)
                && theirs.agrees_in_derived_fields(ours)
                && (theirs.target.as_ref()).is_some_and(|it| it.meets(&assumptions))
            {
                job.sources = sources.clone();
                job.head_start = Some(self.copy_for(theirs));
            }
        }
    }

    fn copy_for(&self, request: &'a Request) -> Self {
        let mut program = self.program.clone();
        request.conditions.copy_from(&program.request.conditions);
        program.request = request;
        for id in program.modules.handles() {
            program.modules[id].configurations.conditions = request.conditions.clone();
        }
        Halfway {
            program,
            schedule: self.schedule.copy_for(request),
            operations: self.operations.clone(),
            optimized: self.optimized.clone(),
        }
    }
}
