//! Which step of the compiler this thread is in, so that an internal error can name it.

use std::cell::Cell;

thread_local! {
    static STEP: Cell<&'static str> = const { Cell::new("start") };
    /// The step in which a test wants a panic.
    #[cfg(test)]
    pub static FAULTY: Cell<&'static str> = const { Cell::new("") };
}

pub fn enter(step: &'static str) {
    #[cfg(feature = "testing")]
    super::stopwatch::lap(step);
    STEP.set(step);
    #[cfg(test)]
    assert!(step != FAULTY.get(), "a planted fault");
}

pub fn current() -> &'static str {
    STEP.get()
}
