//! Where connections come in.

use std::io::{self, Write};
use std::net::{self, Shutdown, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use http::StatusCode;
use socket2::{Domain, Socket, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::connection;
use crate::limits;

/// How long to wait when the system is out of something, such as file descriptors.
const PAUSE: Duration = Duration::from_millis(20);

/// The standard library's queue of 128 would make some of a burst of clients wait for a second.
pub fn bind(address: SocketAddr) -> io::Result<net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(limits::CONNECTIONS as i32)?;
    Ok(socket.into())
}

pub struct Listener {
    socket: TcpListener,
    /// A permit for each further connection that may be open.
    room: Arc<Semaphore>,
}

impl Listener {
    pub fn new(socket: net::TcpListener) -> io::Result<Self> {
        Ok(Self { socket: socket.try_into()?, room: Semaphore::new(capacity()).into() })
    }

    /// The next connection for which there is room. It counts as open while its permit lives.
    pub async fn accept(&self) -> (TcpStream, SocketAddr, OwnedSemaphorePermit) {
        loop {
            let Ok((stream, client)) = self.socket.accept().await else {
                tokio::time::sleep(PAUSE).await;
                continue;
            };
            // A socket that fails here has lost its client.
            let _ = stream.set_nodelay(true);
            match self.room.clone().try_acquire_owned() {
                Ok(permit) => return (stream, client, permit),
                Err(_) => _ = refuse(stream),
            }
        }
    }

    pub async fn refuse_all(self) {
        loop {
            let (stream, _, permit) = self.accept().await;
            tokio::spawn(async move {
                connection::close(stream, Some(StatusCode::SERVICE_UNAVAILABLE)).await;
                drop(permit);
            });
        }
    }
}

/// Answers 503 and closes at once, since there may be no file to spare for a slow client.
fn refuse(stream: TcpStream) -> io::Result<()> {
    let mut stream = stream.into_std()?;
    stream.write_all(connection::refusal(StatusCode::SERVICE_UNAVAILABLE).as_bytes())?;
    stream.shutdown(Shutdown::Write)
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
