//! The things that a condition can test, and how `#if` tests them.

use crate::language::{Name, Stage, Version};

/// A macro, or the version, that is set at run time. Its possible values are its *choices*.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// The `#version` that the application prepends.
    Version(Vec<Version>),
    /// A macro that the option `open` names without listing values. Its choices are those of
    /// [`Flag`].
    Flag(Name),
    /// An open macro that has one of these values.
    Listed(Name, Vec<i32>),
    /// A driver's macro, which may differ between stages. Its choices are the first two of [`Flag`].
    Driver(Name, Stage),
}

/// The ways in which an application can define a macro whose values are not listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Undefined,
    One,
    Zero,
    /// It is defined as another number, or as nothing.
    Other,
}

/// A set of the choices of one unknown, by their positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Choices(u64);

impl Choices {
    pub const MOST: usize = u64::BITS as usize;

    pub fn one(choice: usize) -> Choices {
        Choices(1 << choice)
    }

    pub fn has(self, choice: usize) -> bool {
        self.0 >> choice & 1 == 1
    }

    fn covers(self, other: Choices) -> bool {
        other.0 & !self.0 == 0
    }
}

/// Text for an `#if`, and the choices for which it is true.
pub(super) type Test = (String, Choices);

impl Unknown {
    pub fn count(&self) -> usize {
        match self {
            Unknown::Version(versions) => versions.len(),
            Unknown::Flag(_) => 4,
            Unknown::Listed(_, values) => values.len(),
            Unknown::Driver(..) => 2,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Unknown::Version(_) => "__VERSION__",
            Unknown::Flag(name) | Unknown::Listed(name, _) | Unknown::Driver(name, _) => name,
        }
    }

    /// The value of `__VERSION__` in each of these versions.
    pub fn numbers(versions: &[Version]) -> Vec<i32> {
        let number = |version: &Version| version.macro_value().into();
        versions.iter().map(number).collect()
    }

    /// The choices that pass `test`.
    pub(super) fn choices_where(&self, test: impl Fn(usize) -> bool) -> Choices {
        let chosen = (0..self.count()).filter(|&choice| test(choice));
        Choices(chosen.map(|choice| 1 << choice).sum())
    }

    /// The shortest test that is true for every choice in `needed`, and for none outside `allowed`.
    pub(super) fn test(&self, needed: Choices, allowed: Choices) -> Test {
        let mut tests = match self {
            Unknown::Version(versions) => self.version_tests(versions, needed, allowed),
            Unknown::Listed(_, values) => self.value_tests(values, needed, allowed),
            Unknown::Flag(_) | Unknown::Driver(..) => self.flag_tests(),
        };
        tests.retain(|&(_, choices)| choices.covers(needed) && allowed.covers(choices));
        let shortest = tests.into_iter().min_by_key(|(text, _)| text.len());
        shortest.expect("every set of choices has a test")
    }

    fn version_tests(&self, versions: &[Version], needed: Choices, allowed: Choices) -> Vec<Test> {
        let family = |is_es| self.choices_where(|choice| versions[choice].is_es() == is_es);
        let mut tests = vec![
            ("defined(GL_ES)".to_owned(), family(true)),
            ("!defined(GL_ES)".to_owned(), family(false)),
        ];
        tests.extend(self.value_tests(&Unknown::numbers(versions), needed, allowed));
        tests
    }

    fn value_tests(&self, values: &[i32], needed: Choices, allowed: Choices) -> Vec<Test> {
        let name = self.name();
        let list = |choices: Choices, comparison, joint| {
            let chosen = (0..values.len()).filter(|&choice| choices.has(choice));
            let tests = chosen.map(|choice| format!("{name} {comparison} {}", values[choice]));
            tests.collect::<Vec<_>>().join(joint)
        };
        let mut tests = vec![
            (list(needed, "==", " || "), needed),
            (list(Choices(!allowed.0), "!=", " && "), allowed),
        ];
        for &bound in values {
            tests.push((
                format!("{name} >= {bound}"),
                self.choices_where(|choice| values[choice] >= bound),
            ));
            tests.push((
                format!("{name} <= {bound}"),
                self.choices_where(|choice| values[choice] <= bound),
            ));
        }
        tests
    }

    /// Each test checks that the macro is defined before it uses the value, because in ES an
    /// undefined macro in `#if` is an error.
    fn flag_tests(&self) -> Vec<Test> {
        use Flag::{One, Other, Undefined, Zero};
        let name = self.name();
        let set = |flags: &[Flag]| {
            self.choices_where(|choice| flags.iter().any(|&flag| flag as usize == choice))
        };
        let mut tests = vec![
            (format!("defined({name})"), set(&[One, Zero, Other])),
            (format!("!defined({name})"), set(&[Undefined])),
        ];
        for (value, flags) in [
            (name.to_owned(), &[One, Other][..]),
            (format!("!{name}"), &[Zero]),
            (format!("{name} == 1"), &[One]),
            (format!("{name} != 1"), &[Zero, Other]),
            (format!("{name} && {name} != 1"), &[Other]),
            (format!("(!{name} || {name} == 1)"), &[Zero, One]),
        ] {
            let or_undefined = set(&[flags, &[Undefined]].concat());
            tests.push((format!("defined({name}) && {value}"), set(flags)));
            tests.push((format!("!defined({name}) || {value}"), or_undefined));
        }
        tests
    }
}
