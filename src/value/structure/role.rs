//! A struct's contents, and the roles that make some structs more than their keys.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::concurrency::{self, TaskId};
use crate::heap::{Edit, field, shareable};
use crate::text::{Hint, Name, Text};
use crate::value::journal::Journaled;
use crate::value::table::Table;
use crate::value::{Error, Methods, Result, Value, teardown};

#[derive(Clone, Default)]
pub(in crate::value) struct Entries {
    pub table: Table,
    pub role: Role,
}

#[derive(Clone, Default)]
pub enum Role {
    #[default]
    Plain,
    /// A function's `arguments`, which also serves as an array.
    Arguments,
    /// One whose walks fail if keys come or go, as those of Lucee's ordered structs do.
    Ordered {
        /// With the number of keys, this shows whether any has come or gone.
        removals: u32,
        /// False for what is a bare `HashMap` on Lucee.
        is_thread_safe: bool,
    },
    /// A component's scope. Its methods are copied in only if the keys are listed or removed.
    Instance(Methods),
    /// A component's `this`, with the keys that are `final`. Such a struct is always shared.
    Sealed(Arc<Vec<Name>>),
    /// `cgi`, or a part of `server`. Such a struct is always shared.
    ReadOnly,
    /// A thread's scope or a lock's result. Such a struct is always shared.
    Watched(Arc<Watch>),
}

impl Role {
    pub const ORDERED: Self = Self::Ordered { removals: 0, is_thread_safe: true };
    pub const HASH_MAP: Self = Self::Ordered { removals: 0, is_thread_safe: false };

    /// The role of a struct that is made from one of this role.
    #[inline]
    pub(super) fn of_copy(&self) -> Self {
        match *self {
            Self::Ordered { is_thread_safe, .. } => Self::Ordered { removals: 0, is_thread_safe },
            _ => Self::Plain,
        }
    }
}

/// Notices whether anybody looks at how a thread or a lock ended.
pub struct Watch {
    /// The keys that tell of the ending.
    pub keys: &'static [&'static str],
    pub seen: Arc<AtomicBool>,
    /// The one task that may write, once that is known.
    pub owner: std::sync::OnceLock<TaskId>,
}

shareable!(struct Entries { table, role });
shareable!(thread_safe Role);

impl Journaled for Entries {}

impl Drop for Entries {
    #[inline]
    fn drop(&mut self) {
        teardown::dispose(&mut self.table, Table::drop_entries);
    }
}

impl Entries {
    #[inline(always)]
    pub(super) fn get(&self, key: &Text, hint: Option<&Hint>) -> Option<&Value> {
        let own = self.table.get(key, hint);
        if matches!(self.role, Role::Plain | Role::Arguments | Role::Ordered { .. }) {
            own
        } else {
            self.get_by_role(key, own)
        }
    }

    #[inline(never)]
    fn get_by_role<'a>(&'a self, key: &Text, own: Option<&'a Value>) -> Option<&'a Value> {
        match &self.role {
            Role::Instance(methods) if own.is_none() => methods.get(key, None),
            Role::Watched(watch)
                if watch.keys.iter().any(|word| key.eq_ignore_ascii_case(word)) =>
            {
                watch.seen.store(true, Ordering::Relaxed);
                own
            }
            _ => own,
        }
    }

    #[inline(always)]
    pub(super) fn plainly_lacks(&self, key: &Text) -> bool {
        self.table.plainly_lacks(key)
            && match &self.role {
                Role::Plain | Role::Arguments | Role::Ordered { .. } | Role::ReadOnly => true,
                Role::Instance(methods) => methods.plainly_lacks(key),
                Role::Sealed(_) | Role::Watched(_) => false,
            }
    }

    #[inline(always)]
    pub(super) fn inherits(&self, key: &Text) -> bool {
        matches!(self.role, Role::Instance(_)) && self.table.get(key, None).is_none()
    }

    /// Whether its keys are all that there is to it.
    #[inline(always)]
    pub(super) fn is_data(&self) -> bool {
        matches!(self.role, Role::Plain | Role::Ordered { .. })
    }

    #[inline(always)]
    pub(super) fn check_writer(&self, assigned: Option<&Text>) -> Result<()> {
        match &self.role {
            Role::Sealed(finals) => assigned.map_or(Ok(()), |key| check_not_final(finals, key)),
            Role::ReadOnly => Err(Error::expression(match assigned {
                Some(key) => format!("can't set key [{key}] to struct, struct is readonly"),
                None => "can't clear struct, struct is readonly".into(),
            })),
            Role::Watched(watch)
                if watch.owner.get().is_some_and(|&o| o != concurrency::current()) =>
            {
                Err(Error::application(
                    "The thread scope cannot be modified from outside the owner thread",
                ))
            }
            _ => Ok(()),
        }
    }
}

impl<'a> Edit<'a, Entries> {
    #[inline(always)]
    pub(in crate::value) fn table(self) -> Edit<'a, Table> {
        field!(self, Entries.table)
    }

    pub(super) fn role(self) -> Edit<'a, Role> {
        field!(self, Entries.role)
    }

    pub(super) fn note_removal(&mut self) {
        if let Role::Ordered { removals, .. } = &mut *self.reborrow().role() {
            *removals = removals.wrapping_add(1);
        }
    }

    /// The table with every key in it, for an operation on the whole.
    #[inline]
    pub(super) fn whole(mut self) -> Edit<'a, Table> {
        if let Role::Instance(methods) = &self.role {
            let all = methods.iter().chain(self.table.iter());
            let table = all.map(|(key, value)| (key.clone(), value.clone())).collect();
            self.rewrite(|entries| (entries.table, entries.role) = (table, Role::Plain));
        }
        self.table()
    }
}

#[cold]
fn check_not_final(finals: &[Name], key: &Text) -> Result<()> {
    match finals.iter().find(|name| name.key.same_key(key)) {
        Some(name) => Err(Error::expression(format!(
            "Attempt to modify a 'final' member [{}] within the 'this' scope of the component",
            *name.key
        ))),
        None => Ok(()),
    }
}
