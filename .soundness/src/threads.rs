//! Two threads on one allocation.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::heap::{Edit, Guarded, Ref, Shared, Str, shareable};
use crate::sync::{Cell, model, spawn};

/// Plain memory, so that loom and Miri report a write that is not ordered with every other access.
/// Dropping it is a write, and takes one from the count of its `Arc`.
struct Witness(Cell<u32>, #[expect(dead_code)] Arc<()>);

// SAFETY: it is up to `heap` to order the accesses, and that is what is being tested.
unsafe impl Sync for Witness {}

shareable!(thread_safe Witness);

impl Witness {
    fn new(alive: &Arc<()>) -> Self {
        Self(Cell::new(0), alive.clone())
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        self.0.set(u32::MAX);
    }
}

#[test]
fn the_last_holder_drops_the_value_once_and_after_every_use() {
    model(|| {
        let alive = Arc::new(());
        let mine = Shared::new(Ref::new(Witness::new(&alive)));
        let theirs = mine.clone();
        let use_up = |it: Shared<Ref<Witness>>| assert_eq!(it.clone().into_inner().0.get(), 0);
        let other = spawn(move || use_up(theirs));
        use_up(mine);
        other.join().unwrap();
        assert_eq!(Arc::strong_count(&alive), 1);
    });
}

#[test]
fn a_weak_pointer_gives_a_whole_value_or_none() {
    model(|| {
        let alive = Arc::new(());
        let strong = Shared::new(Ref::new(Witness::new(&alive)));
        let weak = strong.downgrade().into_shared().ok().unwrap();
        let other = spawn(move || {
            assert!(weak.upgrade().is_none_or(|it| it.0.get() == 0));
        });
        drop(strong);
        other.join().unwrap();
        assert_eq!(Arc::strong_count(&alive), 1);
    });
}

#[test]
fn a_string_changes_only_after_the_other_holder_has_finished() {
    model(|| {
        let notes = Witness::new(&Arc::new(()));
        let mut mine = Str::new("a", 0, notes);
        let theirs = Shared::new(mine.clone());
        let other = spawn(move || assert_eq!((theirs.as_str(), theirs.notes().0.get()), ("a", 0)));
        if mine.try_push("long enough to move it") {
            mine.notes().0.set(1);
        }
        other.join().unwrap();
    });
}

#[test]
fn a_writer_keeps_readers_and_writers_out() {
    model(|| {
        let mine = Shared::new(Guarded::guard(Witness::new(&Arc::new(()))));
        let theirs = mine.clone();
        let add_and_read = |it: &Guarded<Witness>| {
            it.write().edit().rewrite(|witness| witness.0.set(witness.0.get() + 1));
            it.read().0.get()
        };
        let other = spawn(move || add_and_read(&theirs));
        assert_eq!(add_and_read(&mine).max(other.join().unwrap()), 2);
    });
}

#[test]
fn what_is_stored_in_a_shared_container_is_counted_exactly() {
    type Items = VecDeque<Ref<u32>>;
    let stores: [fn(Edit<Items>, Ref<u32>); 2] = [
        |mut items, item| items.push(item),
        |mut items, item| items.rewrite(|items| items.push_back(item)),
    ];
    for store in stores {
        model(move || {
            let (mine, item) = (Shared::new(Guarded::guard(Items::new())), Ref::new(7));
            let theirs = mine.clone();
            let other = spawn(move || {
                let copy = theirs.read().front().cloned();
                assert!(copy.is_none_or(|it| *it == 7));
            });
            store(mine.write().edit(), item.clone());
            drop(item.clone());
            other.join().unwrap();
            assert_eq!(item.holders(), 2);
        });
    }
}
