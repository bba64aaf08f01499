//! A target that records what the compiler has asked about it.
//!
//! Much of a compilation comes out the same for several targets. A step that depends on the target puts
//! a question, such as "is it ES?". Work done so far is valid for any other target that gives the same
//! answers, so a step should ask as little as it needs, and only where the answer matters.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::{Api, Platform};

/// Says whether a platform gives the same answer to one question.
type AnswersAlike = Rc<dyn Fn(Platform) -> bool>;

/// The target of one compilation. Its clones share one record.
#[derive(Clone)]
pub struct TrackedPlatform {
    platform: Platform,
    asked: Rc<RefCell<Vec<AnswersAlike>>>,
}

/// What a compilation knew about its target at some point.
pub struct Assumptions {
    api: Api,
    asked: Vec<AnswersAlike>,
}

impl TrackedPlatform {
    pub fn new(platform: Platform) -> Self {
        TrackedPlatform {
            platform,
            asked: Rc::default(),
        }
    }

    /// Nearly every step depends on the API, so it always counts as asked.
    pub fn api(&self) -> Api {
        self.platform.api()
    }

    pub fn ask<T: Copy + PartialEq + 'static>(
        &self,
        question: impl Fn(Platform) -> T + 'static,
    ) -> T {
        let answer = question(self.platform);
        let agrees = move |other| question(other) == answer;
        self.asked.borrow_mut().push(Rc::new(agrees));
        answer
    }

    /// The platform itself. No other target can share the work that follows.
    pub fn get(&self) -> Platform {
        self.ask(|platform| platform)
    }

    pub fn assumptions(&self) -> Assumptions {
        Assumptions {
            api: self.api(),
            asked: self.asked.borrow().clone(),
        }
    }

    pub fn meets(&self, assumptions: &Assumptions) -> bool {
        let mut asked = assumptions.asked.iter();
        self.api() == assumptions.api && asked.all(|agrees| agrees(self.platform))
    }
}

impl fmt::Debug for TrackedPlatform {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.platform.fmt(f)
    }
}
