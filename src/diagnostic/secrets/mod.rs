//! Keeps passwords, keys and tokens out of reports.

mod code;
mod escapes;
mod names;
mod values;

pub use code::mask;
pub(super) use code::mask_passwords;
pub use names::is_secret_name;
pub use values::{Secrets, placeholder};
