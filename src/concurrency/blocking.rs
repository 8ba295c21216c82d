//! Tells a server that one of its OS threads is about to block, so that it can move other work away.

use std::cell::OnceCell;

thread_local! {
    static LISTENER: OnceCell<Box<dyn Fn()>> = const { OnceCell::new() };
}

/// Has `listener` called at each [`about_to_block`] on this OS thread. The first one given stays.
pub fn before_blocking(listener: impl Fn() + 'static) {
    LISTENER.with(|cell| _ = cell.set(Box::new(listener)));
}

/// For code that is about to wait for time, another task or the network.
pub fn about_to_block() {
    LISTENER.with(|cell| _ = cell.get().inspect(|listener| listener()));
}

/// Whether this OS thread has a listener, as those that serve requests do.
pub(super) fn is_watched() -> bool {
    LISTENER.with(|cell| cell.get().is_some())
}
