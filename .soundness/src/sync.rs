//! Real threads and atomics, or else loom's, which try every order and every stale read.

pub use chosen::*;

#[cfg(not(feature = "loom"))]
mod chosen {
    pub use std::cell::Cell;
    pub use std::sync::atomic::{AtomicU32, fence};
    pub use std::thread::spawn;

    pub use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

    pub fn model(test: impl Fn()) {
        (0..4).for_each(|_| test());
    }
}

#[cfg(feature = "loom")]
mod chosen {
    pub use loom::cell::Cell;
    pub use loom::model;
    pub use loom::sync::atomic::{AtomicU32, fence};
    pub use loom::sync::{RwLockReadGuard, RwLockWriteGuard};
    pub use loom::thread::spawn;

    /// With parking_lot's signatures.
    pub struct RwLock<T>(loom::sync::RwLock<T>);

    impl<T> RwLock<T> {
        pub fn new(value: T) -> Self {
            Self(loom::sync::RwLock::new(value))
        }

        pub fn read(&self) -> RwLockReadGuard<'_, T> {
            self.0.read().unwrap()
        }

        pub fn write(&self) -> RwLockWriteGuard<'_, T> {
            self.0.write().unwrap()
        }
    }
}
