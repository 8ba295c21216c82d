//! The connections to one database. Each is lent for one statement or one transaction.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::connection::{Connection, Patience};
use crate::limits;
use crate::value::Result;

pub type Connect = Box<dyn Fn() -> Result<Box<dyn Connection>> + Send + Sync>;

pub struct Pool {
    connect: Connect,
    capacity: usize,
    stock: Mutex<Stock>,
    returned: Condvar,
}

struct Stock {
    idle: Vec<Box<dyn Connection>>,
    /// How many more may be lent.
    spare: usize,
}

/// A borrowed connection, which goes back when this is dropped. That of a single statement
/// borrows the pool too, and so leaves alone a count that every thread shares.
pub struct Lease<P: Deref<Target = Pool> = Arc<Pool>> {
    pool: P,
    connection: Option<Box<dyn Connection>>,
}

impl Pool {
    pub fn new(capacity: usize, connect: Connect) -> Arc<Self> {
        let stock = Mutex::new(Stock { idle: vec![], spare: capacity });
        Arc::new(Self { connect, capacity, stock, returned: Condvar::new() })
    }

    /// Waits for the right to a connection, and gives an idle one if there is any.
    fn reserve(&self, timeout: Option<Duration>) -> Result<Option<Box<dyn Connection>>> {
        let mut stock = self.stock.lock();
        if stock.spare == 0 {
            let patience = Patience::new(timeout.or(Some(limits::DATABASE_WAIT)));
            while stock.spare == 0 {
                patience.check().map_err(|error| error.detail(self.why_busy()))?;
                self.returned.wait_for(&mut stock, Patience::POLL);
            }
        }
        stock.spare -= 1;
        Ok(stock.idle.pop())
    }

    fn why_busy(&self) -> &'static str {
        match self.capacity {
            1 => {
                "SQLite in memory has one connection. A transaction keeps it from its first write to \
                  its end, so even a SELECT in another thread waits. With a file, as in \
                  jdbc:sqlite:shop.db, or under --seed, a SELECT does not wait."
            }
            _ => "Other requests or threads were using all of its connections.",
        }
    }
}

impl<P: Deref<Target = Pool>> Lease<P> {
    pub fn new(pool: P, timeout: Option<Duration>) -> Result<Self> {
        let mut lease = Self { connection: pool.reserve(timeout)?, pool };
        if !lease.connection.as_mut().is_some_and(|connection| connection.is_alive()) {
            lease.connection = None;
            lease.connection = Some((lease.pool.connect)()?);
        }
        Ok(lease)
    }
}

impl<P: Deref<Target = Pool>> Drop for Lease<P> {
    fn drop(&mut self) {
        let mut stock = self.pool.stock.lock();
        stock.idle.extend(self.connection.take());
        stock.spare += 1;
        self.pool.returned.notify_one();
    }
}

impl<P: Deref<Target = Pool>> Deref for Lease<P> {
    type Target = dyn Connection;

    fn deref(&self) -> &Self::Target {
        self.connection.as_deref().expect("a lease is handed out connected")
    }
}

impl<P: Deref<Target = Pool>> DerefMut for Lease<P> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.connection.as_deref_mut().expect("a lease is handed out connected")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::driver;

    #[test]
    fn a_query_waits_for_a_connection_no_longer_than_its_timeout() {
        let driver = driver(&"d=jdbc:sqlite::memory:".parse().unwrap()).unwrap();
        let pool = Pool::new(limits::DATABASE_CONNECTIONS, driver);
        let lease = || Lease::new(&*pool, Some(Duration::from_millis(1)));
        let mut leases = Vec::from_iter((0..pool.capacity).map(|_| lease().unwrap()));
        assert!(lease().err().unwrap().message.contains("did not answer within 0.001 s"));
        leases.pop();
        assert!(lease().is_ok());
    }
}
