//! An undo log of the shared containers that simulated tasks change, so that `race` can return to the
//! state that start-up left without running that again.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::heap::{Guarded, Share};

/// The contents of a container.
pub(super) trait Journaled: Share + Clone + 'static {}

/// Puts a container's contents back.
type Undo = Box<dyn FnOnce()>;

thread_local! {
    /// By the container's address. A simulation never leaves its OS thread.
    static CHANGED: RefCell<Option<HashMap<usize, Undo>>> = const { RefCell::new(None) };
}

/// Records changes for as long as it lives. Dropping it keeps them.
pub struct Journal(());

impl Journal {
    pub fn begin() -> Self {
        let outer = CHANGED.replace(Some(HashMap::default()));
        assert!(outer.is_none(), "journals do not nest");
        Self(())
    }

    /// The addresses of the containers that have changed.
    pub fn changed(&self) -> Vec<usize> {
        CHANGED.with_borrow(|changed| changed.iter().flat_map(HashMap::keys).copied().collect())
    }

    pub fn undo(self) {
        CHANGED.take().into_iter().flat_map(HashMap::into_values).for_each(|undo| undo());
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        CHANGED.take();
    }
}

/// Must come before each change to a shared container in a simulation.
pub(super) fn before_change<T: Journaled>(container: &Guarded<T>) {
    CHANGED.with_borrow_mut(|changed| {
        let Some(changed) = changed.as_mut().filter(|_| container.identity().is_some()) else {
            return;
        };
        changed.entry(container.address()).or_insert_with(|| {
            let (container, saved) = (container.clone(), T::clone(&container.read()));
            Box::new(move || {
                let _dropped_unlocked =
                    container.write().edit().rewrite(|now| std::mem::replace(now, saved));
            })
        });
    });
}
