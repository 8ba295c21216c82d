//! Structs, which scopes are too.

mod draft;
mod peek;
mod role;
mod scope;
mod walk;

use std::borrow::Cow;
use std::sync::Arc;

pub use self::draft::Draft;
pub(super) use self::role::Entries;
pub use self::role::{Role, Watch};
use self::walk::Stamp;
use super::container::{Admitted, admit, also, describe, read, scheduled, step};
use super::journal;
use super::memory::check_growth;
use super::sight::Sight;
use super::table::Table;
use super::{Error, Result, Value};
use crate::concurrency::AccessKind::{Commute, Read, Write};
use crate::concurrency::{self, AccessKind, Event, Part};
use crate::heap::{Edit, Guarded, Share, counted};
use crate::text::{Hint, Name, Text};

/// A reference to keys and values in insertion order. A key that holds null is listed, but reads
/// as absent.
#[derive(Clone)]
pub struct Struct(pub(super) Guarded<Entries>);

counted!(Struct);

impl Default for Struct {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl Struct {
    #[inline]
    pub fn new() -> Self {
        Self(Guarded::guard(Entries::default()))
    }

    #[inline]
    pub fn with_role(role: Role, entries: impl IntoIterator<Item = (Text, Value)>) -> Self {
        let watched = matches!(role, Role::Watched(_));
        let entries = entries.into_iter();
        let (least, most) = entries.size_hint();
        let mut draft = Draft::new(role, most.unwrap_or(least));
        entries.for_each(
            #[inline(always)]
            |(key, value)| draft.add(key, value),
        );
        let this = draft.finish();
        if watched {
            this.share();
        }
        this
    }

    /// Makes an ordered struct of a plain one that has only just been made.
    #[inline]
    pub fn into_ordered(self) -> Self {
        self.0.open_private().expect("a new struct is private").role = Role::ORDERED;
        self
    }

    /// Refuses further assignments to these keys. Sharing turns off the stores that check nothing.
    pub(super) fn seal(&self, finals: Arc<Vec<Name>>) {
        let mut entries = self.0.write();
        entries.edit().whole();
        *entries.edit().role() = Role::Sealed(finals);
        drop(entries);
        self.share();
    }

    /// A struct in which `a` and `A` are two keys, as they are in a Java map.
    pub fn case_sensitive() -> Self {
        Self(Guarded::guard(Entries { table: Table::empty(true), role: Role::Plain }))
    }

    pub fn is_case_sensitive(&self) -> bool {
        self.0.read().table.is_case_sensitive()
    }

    /// A new struct that treats letter case and walks as this one does.
    pub fn empty_like(&self) -> Self {
        if self.is_case_sensitive() { Self::case_sensitive() } else { self.with_like_role([]) }
    }

    /// A new struct of these entries, which is ordered if this one is.
    pub fn with_like_role(&self, entries: impl IntoIterator<Item = (Text, Value)>) -> Self {
        let role = self.0.read().role.of_copy();
        Self::with_role(role, entries)
    }

    /// Whether it is mere data, and ignores the letter case of keys.
    pub(super) fn is_ordinary(&self) -> bool {
        let entries = self.0.read();
        entries.is_data() && !entries.table.is_case_sensitive()
    }

    pub fn is_arguments(&self) -> bool {
        matches!(self.0.read().role, Role::Arguments)
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.0.address()
    }

    /// The key's value, or `Some(Null)` if the key is listed with null.
    #[inline(always)]
    pub fn lookup(&self, key: &Text, hint: Option<&Hint>) -> Option<Value> {
        if let Some(entries) = self.0.open_private() {
            if entries.plainly_lacks(key) {
                return None;
            }
            if let Some(value) = hint.and_then(|hint| entries.table.guess(key, hint.get())) {
                return Some(value.clone());
            }
        }
        self.search(key, hint)
    }

    #[inline(never)]
    fn search(&self, key: &Text, hint: Option<&Hint>) -> Option<Value> {
        read(
            &self.0,
            Part::Key(key),
            #[inline(always)]
            |entries| entries.get(key, hint).cloned(),
            |_, value| describe(value.as_ref()),
        )
    }

    #[inline]
    pub fn get(&self, key: &Text) -> Option<Value> {
        self.lookup(key, None)?.defined()
    }

    #[inline]
    pub fn contains(&self, key: &Text) -> bool {
        let has = |entries: &Entries| entries.get(key, None).is_some_and(|v| !v.is_null());
        read(&self.0, Part::Key(key), has, |entries, _| describe(entries.get(key, None)))
    }

    /// Whether a component's scope still has the class's own method under this name.
    #[inline(always)]
    pub fn inherits(&self, key: &Text) -> bool {
        match self.0.open_private() {
            Some(entries) => entries.inherits(key),
            None => self.shared_inherits(key),
        }
    }

    #[inline(never)]
    fn shared_inherits(&self, key: &Text) -> bool {
        read(&self.0, Part::Key(key), |entries| entries.inherits(key), |_, _| Sight::Method)
    }

    #[inline]
    pub fn set(&self, key: &Text, value: impl Into<Value>) -> Result<()> {
        self.store(key, None, value.into())
    }

    #[inline(always)]
    pub fn store(&self, key: &Text, hint: Option<&Hint>, value: Value) -> Result<()> {
        let value = admit(&self.0, value)?;
        if let Some(hint) = hint
            && let Some(mut entries) = self.0.open_private()
            && let Some(place) = entries.table.guess_mut(key, hint.get())
        {
            Edit::from(place).store(value).discard();
            return Ok(());
        }
        self.store_anywhere(key, hint, value)
    }

    #[inline(never)]
    fn store_anywhere(&self, key: &Text, hint: Option<&Hint>, value: Admitted) -> Result<()> {
        // The old value is dropped out here, where no lock is held.
        self.write(key, hint, Write, |mut place| place.store(value)).map(Value::discard)
    }

    /// Reads and replaces a key's value in one atomic step, and returns the old value. `decide`
    /// runs under the struct's lock, so it must not look into any container. If it says no, nothing changes.
    pub fn set_if(
        &self,
        key: &Text,
        value: Value,
        kind: AccessKind,
        decide: impl FnOnce(Option<&Value>) -> bool,
    ) -> Result<Option<Value>> {
        let value = admit(&self.0, value)?;
        let (mut added, mut declined) = (false, false);
        let swap = |entries: Edit<Entries>| {
            entries.check_writer(Some(key))?;
            let old = entries.get(key, None).cloned();
            declined = !decide(old.as_ref().filter(|old| !old.is_null()));
            if !declined {
                added = old.is_none();
                Error::check_elements(entries.table.len() + usize::from(added))?;
                entries.table().insert(key.clone(), value.into_value());
            }
            Ok(old.and_then(Value::defined))
        };
        let old =
            step(&self.0, (Part::Key(key), kind), swap, |e, _| describe(e.table.get(key, None)));
        if added {
            self.reshaped(Sight::NewKey);
        } else if declined {
            concurrency::declined(self.identity());
        }
        old
    }

    /// Stores `head` followed by `tail`. Where the key still holds `head`, that grows in place.
    pub fn store_joined(
        &self,
        key: &Text,
        hint: Option<&Hint>,
        head: Text,
        tail: &str,
    ) -> Result<Text> {
        check_growth(&self.0, tail.len())?;
        let (joined, _old) =
            self.write(key, hint, Write, |mut place| place.store_joined(head, tail))?;
        Ok(joined)
    }

    /// Runs `operation` on the key's place, which is made if need be.
    #[inline(always)]
    fn write<R>(
        &self,
        key: &Text,
        hint: Option<&Hint>,
        kind: AccessKind,
        operation: impl FnOnce(Edit<Value>) -> R,
    ) -> Result<R> {
        let mut added = false;
        let write = |mut entries: Edit<Entries>| {
            entries.check_writer(Some(key))?;
            if let Some(place) = entries.reborrow().table().place(key, hint) {
                return Ok(operation(place));
            }
            Error::check_elements(entries.table.len() + 1)?;
            check_growth(&self.0, key.len())?;
            let mut value = Value::Null;
            let result = operation(Edit::from(&mut value));
            entries.table().push(key.clone(), value);
            added = true;
            Ok(result)
        };
        let result =
            step(&self.0, (Part::Key(key), kind), write, |e, _| describe(e.table.get(key, None)));
        if added {
            self.reshaped(Sight::NewKey);
        }
        result
    }

    /// Tells the scheduler that the last step added or removed a key.
    #[inline]
    fn reshaped(&self, how: Sight) {
        let Some(container) = self.identity().filter(|_| concurrency::is_simulated()) else {
            return;
        };
        let is_bare = matches!(self.0.read().role, Role::Ordered { is_thread_safe: false, .. });
        // A bare map may move all its keys to make room for one.
        also(&self.0, Part::Shape, if is_bare { Write } else { Commute }, how);
        if is_bare {
            concurrency::note(Event::NotThreadSafe { container, class: "java.util.HashMap" });
        }
    }

    pub fn remove(&self, key: &Text) -> Result<Option<Value>> {
        self.remove_if(key, Write, None)
    }

    /// Removes a key in one atomic step, unless `decide` says no. That runs under the struct's lock.
    #[inline]
    pub fn remove_if(
        &self,
        key: &Text,
        kind: AccessKind,
        decide: Option<&dyn Fn(&Value) -> bool>,
    ) -> Result<Option<Value>> {
        let remove = |mut entries: Edit<Entries>| {
            entries.check_writer(None)?;
            if decide.is_some_and(|decide| !entries.get(key, None).is_some_and(decide)) {
                return Ok(None);
            }
            let inherited =
                matches!(&entries.role, Role::Instance(all) if all.get(key, None).is_some());
            let removed =
                if inherited { entries.reborrow().whole() } else { entries.reborrow().table() }
                    .remove(key);
            Ok(removed.inspect(|_| entries.note_removal()))
        };
        let removed =
            step(&self.0, (Part::Key(key), kind), remove, |e, _| describe(e.table.get(key, None)));
        if let Ok(Some(_)) = removed {
            self.reshaped(Sight::KeyRemoved);
        } else if decide.is_some() {
            concurrency::declined(self.identity());
        }
        removed
    }

    pub fn clear(&self) -> Result<()> {
        let clear = |mut entries: Edit<Entries>| {
            let empty = Table::empty(entries.table.is_case_sensitive());
            entries.check_writer(None)?;
            entries.note_removal();
            Ok(entries.whole().rewrite(|table| std::mem::replace(table, empty)))
        };
        step(&self.0, (Part::Shape, Write), clear, |_, _| Sight::Keys(0)).map(drop)
    }

    pub fn len(&self) -> usize {
        self.read_whole(|entries| entries.table.len(), |&count| Sight::Keys(count))
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn keys(&self) -> Vec<Text> {
        self.stamped_keys().0
    }

    fn stamped_keys(&self) -> (Vec<Text>, Option<Stamp>) {
        let list = |entries: &Entries| {
            let table = &entries.table;
            let mut keys = Vec::with_capacity(table.len());
            keys.extend(table.iter().map(|(key, _)| key.clone()));
            (keys, entries.stamp())
        };
        self.read_whole(list, |(keys, _)| Sight::Keys(keys.len()))
    }

    /// Reads the table with every key in it, a component's methods too.
    #[inline]
    fn read_whole<R>(&self, look: impl Fn(&Entries) -> R, describe: impl Fn(&R) -> Sight) -> R {
        let operation = || {
            let entries = self.0.read();
            if !matches!(entries.role, Role::Instance(_)) {
                return look(&entries);
            }
            drop(entries);
            journal::before_change(&self.0);
            let mut entries = self.0.write();
            entries.edit().whole();
            look(&entries)
        };
        scheduled(&self.0, (Part::Shape, Read), operation, |_, result| describe(result))
    }

    /// The keys and values, nulls included. A shared struct takes a step per entry, so it can tear.
    pub fn entries(&self) -> Vec<(Text, Value)> {
        if let Some(mut entries) = self.0.open_private() {
            return Edit::from(&mut *entries).whole().to_vec();
        }
        self.with_values(self.keys())
    }

    fn with_values(&self, keys: Vec<Text>) -> Vec<(Text, Value)> {
        let with_value = |key: Text| self.lookup(&key, None).map(|value| (key, value));
        keys.into_iter().filter_map(with_value).collect()
    }

    /// The value of the first key.
    #[inline]
    pub(super) fn first(&self) -> Option<Value> {
        let first = |entries: &Entries| entries.table.first().cloned();
        read(&self.0, Part::Shape, first, |entries, _| Sight::Keys(entries.table.len()))
    }

    /// A struct with the same keys, and what `map` gives for each value. `map` must not reach this
    /// struct.
    #[inline]
    pub fn map_values(&self, mut map: impl FnMut(Cow<Value>) -> Value) -> Self {
        // In a simulation `map` may switch to a task that collects cycles, and so opens this struct.
        let Some(mut entries) = self.0.open_private().filter(|_| !concurrency::is_simulated())
        else {
            let entries = self.entries().into_iter();
            return self.with_like_role(entries.map(|(key, value)| (key, map(Cow::Owned(value)))));
        };
        let role = entries.role.of_copy();
        let model = &*Edit::from(&mut *entries).whole();
        let mut draft = Draft::new(role, model.len());
        draft.fill(
            #[inline(always)]
            |table| {
                table.fill_like(
                    model,
                    #[inline(always)]
                    |value| map(Cow::Borrowed(value)),
                )
            },
        );
        draft.finish()
    }

    /// The keys and values as they stand, without a component's methods and `this`. For the engine's own use:
    /// it is no access, so no scheduler and no [`Watch`] hears of it.
    pub fn inspect(&self, most: usize) -> Vec<(Text, Value)> {
        let entries = self.0.read();
        let own = entries.table.iter().filter(|(key, value)| !self.is_own_this(key, value));
        own.take(most).map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    /// Empties a scope whose owner is going, to break the cycles through it. It is no access.
    pub fn abandon(&self) {
        let _dropped_unlocked = self.0.write().edit().table().rewrite(std::mem::take);
    }

    /// Whether the key is listed, to decide which scope an assignment goes to. It is no access.
    #[inline]
    pub fn lists(&self, key: &Text, hint: &Hint) -> bool {
        self.0.read().table.get(key, Some(hint)).is_some()
    }

    /// The identity that the scheduler knows this by, once it is shared.
    pub fn identity(&self) -> Option<u32> {
        self.0.identity()
    }
}

impl From<Vec<(Text, Value)>> for Struct {
    #[inline]
    fn from(entries: Vec<(Text, Value)>) -> Self {
        Self(Guarded::guard(Entries { table: entries.into(), role: Role::Plain }))
    }
}

impl<K: Into<Text>> FromIterator<(K, Value)> for Struct {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        Self::with_role(Role::Plain, entries.into_iter().map(|(key, value)| (key.into(), value)))
    }
}

impl<K: Into<Text>, const N: usize> From<[(K, Value); N]> for Struct {
    #[inline]
    fn from(entries: [(K, Value); N]) -> Self {
        entries.into_iter().collect()
    }
}
