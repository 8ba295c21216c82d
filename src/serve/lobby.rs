//! Where connections stay between requests, without a thread.

use std::io;
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use mio::{Events, Interest, Poll, Registry, Token};
use parking_lot::Mutex;

use super::connection::Connection;
use crate::limits;

/// How often silent connections are looked for.
const SWEEP: Duration = Duration::from_secs(1);

const EVENTS_AT_ONCE: usize = 256;

pub struct Client {
    /// The page that is running writes to it too, at each `cfflush`.
    pub line: Arc<Mutex<Connection>>,
    pub address: SocketAddr,
    token: Token,
}

pub struct Lobby {
    registry: Registry,
    capacity: usize,
    /// One for each open connection.
    places: Mutex<HashMap<Token, Place>>,
}

/// The system tells of input only once, so what it says during a client's turn is noted here.
struct Place {
    /// `None` while it is ready or being served.
    client: Option<Client>,
    since: Instant,
    has_input: bool,
    has_hung_up: bool,
}

/// What one thread at a time [waits](Lobby::wait) with.
pub struct Doorbell {
    poll: Poll,
    events: Events,
    swept: Instant,
}

impl Lobby {
    pub fn new() -> io::Result<(Self, Doorbell)> {
        let (poll, events) = (Poll::new()?, Events::with_capacity(EVENTS_AT_ONCE));
        let lobby = Self {
            registry: poll.registry().try_clone()?,
            capacity: capacity(),
            places: Mutex::default(),
        };
        Ok((lobby, Doorbell { poll, events, swept: Instant::now() }))
    }

    pub fn is_full(&self) -> bool {
        self.places.lock().len() >= self.capacity
    }

    /// No two connections may ever have the same `number`.
    pub fn admit(&self, number: usize, socket: TcpStream, address: SocketAddr) -> io::Result<()> {
        let token = Token(number);
        socket.set_nonblocking(true)?;
        let mut socket = mio::net::TcpStream::from_std(socket);
        // Locked first, so that no event comes before its place is there.
        let mut places = self.places.lock();
        self.registry.register(&mut socket, token, Interest::READABLE)?;
        let line = Arc::new(Mutex::new(Connection::new(socket)?));
        let (client, since) = (Some(Client { line, address, token }), Instant::now());
        places.insert(token, Place { client, since, has_input: false, has_hung_up: false });
        Ok(())
    }

    /// Waits a while for clients that have sent something. Each must be taken back or forgotten.
    pub fn wait(&self, doorbell: &mut Doorbell) -> Vec<Client> {
        // It fails only when a signal interrupts it, and then there are no events.
        let _ = doorbell.poll.poll(&mut doorbell.events, Some(SWEEP));
        let mut places = self.places.lock();
        let ready = doorbell.events.iter().filter_map(|event| {
            let place = places.get_mut(&event.token())?;
            place.has_hung_up |= event.is_read_closed();
            place.has_input = place.client.is_none();
            place.client.take()
        });
        let ready = ready.collect();
        let now = Instant::now();
        if now - doorbell.swept >= SWEEP {
            doorbell.swept = now;
            places.retain(|_, it| it.client.is_none() || now - it.since < limits::IDLE_TIME);
        }
        ready
    }

    /// Returns the client instead if it needs another turn.
    pub fn take_back(&self, client: Client) -> Option<Client> {
        let mut places = self.places.lock();
        let place = places.get_mut(&client.token)?;
        if std::mem::take(&mut place.has_input) || place.has_hung_up {
            return Some(client);
        }
        (place.client, place.since) = (Some(client), Instant::now());
        None
    }

    pub fn forget(&self, client: Client) {
        self.places.lock().remove(&client.token);
    }
}

/// Each connection is an open file, and most systems allow only 1,024 until a process asks for more.
/// If there are too few, connections must not take those that pages and databases need.
fn capacity() -> usize {
    #[cfg(unix)]
    if let Ok(files) = rlimit::increase_nofile_limit(2 * limits::CONNECTIONS as u64) {
        return limits::CONNECTIONS.min(usize::try_from(files - files / 4).unwrap_or(usize::MAX));
    }
    limits::CONNECTIONS
}

impl Drop for Client {
    /// A thread that outlives its request still refers to the connection, but must not keep it open.
    fn drop(&mut self) {
        self.line.lock().hang_up();
    }
}
