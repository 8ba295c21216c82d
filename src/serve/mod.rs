//! `cfmini serve`: a site over HTTP.
//!
//! tokio and hyper read requests and write responses, and never run CFML. Each request that has come
//! in whole is a task of [`concurrency`], as a `cfthread` is. So a page that sleeps, waits or spins
//! holds up no other, and a client that is slow to send needs no thread.

mod answer;
mod assets;
mod body;
mod connection;
mod listener;
mod log;
mod notice;
mod responder;
mod route;
mod socket;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use tokio::runtime::{self, Runtime};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use self::listener::Listener;
use self::route::Router;
use crate::database::Databases;
use crate::heap::budget;
use crate::project::Project;
use crate::server::Server;
use crate::{concurrency, limits, value};

/// How often sessions and applications are checked for their timeouts.
const EXPIRY_INTERVAL: Duration = Duration::from_secs(1);

/// How often a server that is stopping checks whether its last threads have ended.
const IDLE_CHECK_INTERVAL: Duration = Duration::from_millis(20);

pub struct WebServer {
    listener: TcpListener,
    address: SocketAddr,
    server: Arc<Server>,
    router: Router,
    logs_requests: bool,
    /// A permit for each further request that may run.
    request_permits: Arc<Semaphore>,
    /// Each connection holds a receiver until it has sent its last response.
    stopping: watch::Sender<bool>,
}

impl WebServer {
    /// It serves nothing until it is [run](Self::run).
    pub fn bind(
        project: &Arc<Project>,
        databases: Arc<Databases>,
        address: SocketAddr,
        logs_requests: bool,
    ) -> io::Result<Arc<Self>> {
        let listener = listener::bind(address)?;
        Ok(Arc::new(Self {
            address: listener.local_addr()?,
            listener,
            server: Server::reporting(project, databases, log::report),
            router: Router::new(project.root()),
            logs_requests,
            request_permits: Semaphore::new(requests_allowed()).into(),
            stopping: watch::Sender::new(false),
        }))
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until it is told to stop, and returns whether all that was running then has ended.
    pub fn run(self: &Arc<Self>, runtime: &Runtime) -> io::Result<bool> {
        let _context = runtime.enter();
        let listener = Listener::new(self.listener.try_clone()?)?;
        self.start_expiring()?;
        let all_ended = runtime.block_on(runtime.spawn(self.clone().serve(listener)))?;
        self.server.shut_down();
        Ok(all_ended)
    }

    pub fn stop(&self) {
        self.stopping.send_replace(true);
    }

    pub fn is_stopping(&self) -> bool {
        *self.stopping.borrow()
    }

    async fn serve(self: Arc<Self>, listener: Listener) -> bool {
        let mut stopping = self.stopping.subscribe();
        loop {
            let (stream, client, permit) = tokio::select! {
                accepted = listener.accept() => accepted,
                _ = stopping.wait_for(|&is_stopping| is_stopping) => break,
            };
            let (web, stopping) = (self.clone(), stopping.clone());
            tokio::spawn(async move {
                let respond = move |request| web.clone().respond(request, client);
                connection::serve(stream, stopping, respond).await;
                drop(permit);
            });
        }
        drop(stopping);
        tokio::spawn(listener.refuse_all());
        let all_ended = async {
            self.stopping.closed().await;
            while !self.server.is_idle() {
                sleep(IDLE_CHECK_INTERVAL).await;
            }
        };
        timeout(limits::STOP_TIME, all_ended).await.is_ok()
    }

    /// On a thread of its own, since `onSessionEnd` may take long.
    fn start_expiring(self: &Arc<Self>) -> io::Result<()> {
        let web = self.clone();
        concurrency::spawn_thread(move || {
            while !web.is_stopping() {
                std::thread::sleep(EXPIRY_INTERVAL);
                budget::begin_job();
                web.server.expire();
                value::reclaim_if_rationed();
            }
        })
    }

    /// With no room even for a small request, they take turns, so that one can still clear a scope.
    fn has_room(&self) -> bool {
        budget::ration();
        budget::rationed().is_none() || !budget::is_full() || self.server.is_idle()
    }
}

/// Where threads are few, one is kept for expiry and one for `cfthread`s. Otherwise requests could take
/// them all, and each wait for a thread that cannot start.
fn requests_allowed() -> usize {
    concurrency::threads_allowed().saturating_sub(2).clamp(1, limits::TASKS)
}

/// The threads for the network. They leave half of the cores to the pages, and under `ulimit -v` as
/// much room as they can.
pub fn runtime() -> io::Result<Runtime> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if budget::address_limit().is_some() { 1 } else { cores.div_ceil(2) };
    runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()
}
