//! What a container tells the simulation of an access, where that is not simply a value.
//!
//! `race` recognizes these, both to judge an access and to word its report.

/// The value of a key or an element that is not there.
pub const ABSENT: &str = "nothing";

pub const NEW_KEY: &str = "a new key";
pub const NEW_ELEMENT: &str = "a new element";
pub const KEY_REMOVED: &str = "a key removed";

/// What is left of a struct, and of an array, that has been cleared.
pub const NO_KEYS: &str = "no keys";
pub const NO_ELEMENTS: &str = "0 elements";

pub fn keys(count: usize) -> String {
    if count == 1 { "1 key".into() } else { format!("{count} keys") }
}

pub fn elements(count: usize) -> String {
    match count {
        0 => NO_ELEMENTS.into(),
        1 => "1 element".into(),
        _ => format!("{count} elements"),
    }
}
