//! Language versions.

use std::fmt;

const DESKTOP_NUMBERS: [u16; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];
const ES_NUMBERS: [u16; 4] = [100, 300, 310, 320];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Desktop GLSL with no word after the number. From 1.50 on, that means core.
    Unstated,
    Core,
    Compatibility,
    Es,
}

/// What a `#version` line selects. It displays as the text after `#version`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub(super) number: u16,
    /// The word after the number.
    pub profile: Profile,
}

impl Version {
    /// The oldest desktop version.
    pub const GLSL_110: Version = Version {
        number: 110,
        profile: Profile::Unstated,
    };
    /// The newest desktop version.
    pub const GLSL_460: Version = Version {
        number: 460,
        profile: Profile::Unstated,
    };
    /// The oldest ES version.
    pub const ES_100: Version = Version {
        number: 100,
        profile: Profile::Es,
    };

    /// Reads the text after `#version`. The error is a message.
    pub fn parse(text: &str) -> Result<Version, String> {
        let mut words = text.split_ascii_whitespace();
        let (digits, word) = (words.next().unwrap_or(""), words.next());
        let number = digits.parse().unwrap_or(0);
        let is_es = ES_NUMBERS.contains(&number);
        if digits.len() != 3 || !is_es && !DESKTOP_NUMBERS.contains(&number) {
            return Err(format!(
                "`{}` is not a GLSL version, such as `120`, `330 core`, `100` or `300 es`",
                text.trim()
            ));
        }
        let profile = match word {
            None if number == 100 => Profile::Es,
            None if !is_es => Profile::Unstated,
            Some(_) if number < 150 => return Err(format!("version {number} takes no profile")),
            Some("es") if is_es => Profile::Es,
            _ if is_es => return Err(format!("version {number} is written `{number} es`")),
            Some("core") => Profile::Core,
            Some("compatibility") => Profile::Compatibility,
            _ => {
                return Err(format!(
                    "the profile of version {number} is `core` or `compatibility`"
                ));
            }
        };
        match words.next() {
            Some(extra) => Err(format!("unexpected `{extra}` after the version")),
            None => Ok(Version { number, profile }),
        }
    }

    /// Whether it is a version of GLSL ES.
    pub fn is_es(self) -> bool {
        matches!(self.profile, Profile::Es)
    }

    /// Whether it needs a compatibility context: one of the core profile may refuse it.
    pub fn needs_compatibility(self) -> bool {
        self.profile == Profile::Compatibility || !self.at_least(140, 100)
    }

    /// Whether a vertex stage may read integers without an extension.
    pub fn has_integer_attributes(self) -> bool {
        self.at_least(130, 300)
    }

    /// What `__VERSION__` stands for.
    pub fn macro_value(self) -> u16 {
        self.number
    }

    /// Both versions must be of one family, desktop or ES.
    pub fn is_newer_than(self, other: Version) -> bool {
        self.number > other.number
    }

    /// Whether this is at least the desktop version `desktop`, or the ES version `es`.
    pub(super) fn at_least(self, desktop: u16, es: u16) -> bool {
        self.number >= if self.is_es() { es } else { desktop }
    }

    /// Its name for messages: "GLSL 3.30", "GLSL ES 1.00".
    pub fn title(self) -> String {
        let family = if self.is_es() { "GLSL ES" } else { "GLSL" };
        format!("{family} {}.{:02}", self.number / 100, self.number % 100)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let profile = match self.profile {
            Profile::Core => " core",
            Profile::Compatibility => " compatibility",
            Profile::Es if self.number != 100 => " es",
            Profile::Es | Profile::Unstated => "",
        };
        write!(f, "{}{profile}", self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn versions_print_as_they_were_written() {
        for text in [
            "100",
            "110",
            "150",
            "330 core",
            "460 compatibility",
            "310 es",
        ] {
            assert_eq!(Version::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn numbers_and_profiles_must_agree() {
        for text in [
            "",
            "111",
            "0110",
            "100 es",
            "300",
            "330 es",
            "140 core",
            "330 core x",
        ] {
            assert!(Version::parse(text).is_err(), "{text}");
        }
    }
}
