//! Databases on a server.
//!
//! The drivers block, and nothing can interrupt them. So each connection lives on a thread of its own,
//! and a task only waits for that thread. When the wait must end early, the server is asked to stop
//! the statement and the connection is given up, which rolls its transaction back.

mod address;
mod cells;
#[cfg(feature = "mysql")]
pub mod mysql;
#[cfg(feature = "postgres")]
pub mod postgres;
#[cfg(feature = "postgres")]
mod postgres_tls;
#[cfg(feature = "postgres")]
mod postgres_types;

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::Builder;
use std::time::Duration;

use self::address::Address;
use super::connection::{Connection, Control, Patience, Statement};
use super::pool::Connect;
use super::sql::Verb;
use super::{Datasource, Parameter, Reply, failure};
use crate::limits;
use crate::value::{Error, Result};

/// How long a task waits for the server to hear that a statement is to stop.
const STOP_WAIT: Duration = Duration::from_secs(2);

/// Ends a connection's running statement, from another thread.
type Stopper = Box<dyn FnOnce() + Send>;

pub trait Driver: Sized + 'static {
    fn connect(address: &Arc<Address>) -> Result<(Self, Stopper)>;

    fn run(&mut self, request: &Request) -> Result<Reply>;

    fn control(&mut self, control: Control) -> Result<()>;

    fn ping(&mut self) -> Result<()>;

    /// Whether the connection and its transaction outlived the last failure.
    fn is_sound(&self) -> bool;
}

/// A statement on its way to the connection's thread.
pub struct Request {
    sql: String,
    parameters: Vec<Parameter>,
    max_rows: usize,
    /// Whether it is an insert without `RETURNING`, whose key is wanted.
    wants_keys: bool,
}

type Job<D> = Box<dyn FnOnce(&mut D) + Send>;

struct Remote<D> {
    /// `None` once the connection has been given up.
    link: Option<(Sender<Job<D>>, Stopper)>,
}

pub fn driver<D: Driver>(datasource: &Datasource) -> Result<Connect> {
    let address = Arc::new(Address::new(datasource)?);
    Ok(Box::new(move || Ok(Box::new(Remote::<D>::connect(address.clone())?))))
}

impl<D: Driver> Remote<D> {
    fn connect(address: Arc<Address>) -> Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job<D>>();
        let (answer, answered) = mpsc::channel();
        let place = format!("Cannot connect to the database at {}:{}", address.host, address.port);
        let serve = move || match D::connect(&address) {
            Ok((mut driver, stopper)) => {
                let _ = answer.send(Ok(stopper));
                queue.iter().for_each(|job| job(&mut driver));
            }
            Err(error) => drop(answer.send(Err(error))),
        };
        Builder::new().spawn(serve).map_err(|cause| failure(cause.to_string()))?;
        let stopper =
            wait(&answered, Some(limits::CONNECT_WAIT)).flatten().map_err(|mut error| {
                if error.ending.is_none() {
                    error.message = format!("{place}: {}", error.message);
                }
                error
            })?;
        Ok(Self { link: Some((jobs, stopper)) })
    }

    fn ask<T: Send + 'static>(
        &mut self,
        timeout: Option<Duration>,
        job: impl FnOnce(&mut D) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (jobs, _) = self.link.as_ref().ok_or_else(lost)?;
        let (answer, answered) = mpsc::channel();
        let _ = jobs.send(Box::new(move |driver| {
            let _ = answer.send((job(driver), driver.is_sound()));
        }));
        let (result, sound) = wait(&answered, timeout).inspect_err(|_| self.stop())?;
        if !sound {
            self.link = None;
        }
        result
    }

    /// Stops the running statement and gives the connection up. Without the wait, a process that is
    /// about to end would leave the statement running on the server.
    fn stop(&mut self) {
        let Some((_, stopper)) = self.link.take() else { return };
        let (done, stopped) = mpsc::channel();
        let _ = Builder::new().spawn(move || {
            stopper();
            done.send(())
        });
        let _ = stopped.recv_timeout(STOP_WAIT);
    }
}

fn wait<T>(answered: &mpsc::Receiver<T>, timeout: Option<Duration>) -> Result<T> {
    let patience = Patience::new(timeout);
    loop {
        match answered.recv_timeout(Patience::POLL) {
            Ok(answer) => return Ok(answer),
            Err(RecvTimeoutError::Timeout) => patience.check()?,
            Err(RecvTimeoutError::Disconnected) => return Err(lost()),
        }
    }
}

fn lost() -> Error {
    failure("The connection to the database was lost")
}

impl<D: Driver> Connection for Remote<D> {
    fn run(&mut self, statement: &Statement) -> Result<Reply> {
        let Statement { sql, text, parameters, options } = statement;
        let request = Request {
            sql: text.to_string(),
            parameters: parameters.to_vec(),
            max_rows: statement.max_rows(),
            wants_keys: options.wants_keys && sql.verb == Verb::Insert && !sql.returns,
        };
        self.ask(options.timeout, move |driver| driver.run(&request).map(Reply::share))
            .map(Reply::from)
    }

    fn control(&mut self, control: Control) -> Result<()> {
        // Only a commit can have good reason to take long.
        let timeout = (control != Control::Commit).then_some(limits::DATABASE_WAIT);
        let done = self.ask(timeout, move |driver| driver.control(control));
        if done.is_err() {
            // Nobody knows what state it is in now, so it must not serve again.
            self.link = None;
        }
        done
    }

    fn kept_transaction(&self) -> bool {
        self.link.is_some()
    }

    fn is_alive(&mut self) -> bool {
        self.ask(Some(limits::CONNECT_WAIT), D::ping).is_ok()
    }
}
