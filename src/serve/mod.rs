//! `cfmini serve`: a site over HTTP.
//!
//! Waking a thread costs more than a small page does, so no connection has a thread of its own.
//! Between requests it stays in the `lobby`, where one wake-up finds all those that have sent
//! something. A thread of the `crew` then gives each a *turn*: it reads the request, runs it and
//! writes the response, in plain calls that may block. If one does, or the page runs long, that thread
//! stays with its request and another takes over the rest. So quick pages share a thread for each
//! core, and a page that sleeps, waits or spins holds up no other.

mod answer;
mod assets;
mod body;
mod connection;
mod crew;
mod listener;
mod lobby;
mod log;
mod notice;
mod route;
mod wire;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use self::crew::Crew;
use self::lobby::Lobby;
use self::route::Router;
use crate::database::Databases;
use crate::heap::budget;
use crate::server::{Server, Site};
use crate::{concurrency, limits, value};

/// How often the main thread looks for the signal to stop.
const TICK: Duration = Duration::from_millis(50);
const TICKS_BETWEEN_EXPIRIES: u32 = 20;

pub struct WebServer {
    listener: TcpListener,
    address: SocketAddr,
    server: Arc<Server>,
    router: Router,
    logs_requests: bool,
    stopping: Arc<AtomicBool>,
    /// The requests that are being answered.
    answering: AtomicUsize,
}

impl WebServer {
    /// It serves nothing until it is [run](Self::run), and stops when `stopping` turns true.
    pub fn bind(
        site: &Arc<Site>,
        databases: Arc<Databases>,
        address: SocketAddr,
        logs_requests: bool,
        stopping: Arc<AtomicBool>,
    ) -> io::Result<Arc<Self>> {
        let listener = listener::bind(address)?;
        Ok(Arc::new(Self {
            address: listener.local_addr()?,
            listener,
            server: Server::reporting(site, databases, log::report),
            router: Router::new(site.root()),
            logs_requests,
            stopping,
            answering: 0.into(),
        }))
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until it is told to stop, and returns whether all that was running then has ended.
    pub fn run(self: &Arc<Self>) -> io::Result<bool> {
        self.start_serving()?;
        self.start_expiring()?;
        while !self.is_stopping() {
            std::thread::sleep(TICK);
        }
        let began = Instant::now();
        let is_idle = || self.answering.load(SeqCst) == 0 && self.server.is_idle();
        while !is_idle() && began.elapsed() < limits::STOP_TIME {
            std::thread::sleep(TICK);
        }
        let all_ended = is_idle();
        self.server.shut_down();
        Ok(all_ended)
    }

    fn start_serving(self: &Arc<Self>) -> io::Result<()> {
        let (lobby, doorbell) = Lobby::new()?;
        let (lobby, web) = (Arc::new(lobby), self.clone());
        Crew::start(lobby.clone(), doorbell, Box::new(move |client| web.converse(client)))?;
        let web = self.clone();
        std::thread::Builder::new().spawn(move || listener::accept(&web.listener, &lobby)).map(drop)
    }

    /// On a thread of its own, since `onSessionEnd` may take long.
    fn start_expiring(self: &Arc<Self>) -> io::Result<()> {
        let web = self.clone();
        concurrency::spawn_thread(move || {
            while !web.is_stopping() {
                std::thread::sleep(TICK * TICKS_BETWEEN_EXPIRIES);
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

    fn is_stopping(&self) -> bool {
        self.stopping.load(SeqCst)
    }
}

/// Counts something for as long as this lives.
struct Counted<'a>(&'a AtomicUsize);

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, SeqCst);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}
