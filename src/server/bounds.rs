//! The limits of a server.

/// How many applications a server keeps. A new one ends one that has been little used.
pub const APPLICATIONS: usize = 1_000;

/// How many sessions a server keeps. A new one ends one that has been little used.
pub const SESSIONS: usize = 20_000;

/// How many fields a query string or a form may have.
pub const FORM_FIELDS: usize = 10_000;
