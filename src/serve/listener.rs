//! Where connections come in.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener};
use std::time::Duration;

use socket2::{Domain, Socket, Type};

use super::lobby::Lobby;
use super::wire;
use crate::limits;

/// How long to wait when the system is out of something, such as file descriptors.
const PAUSE: Duration = Duration::from_millis(20);

/// The standard library's queue of 128 would make some of a burst of clients wait for a second.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(limits::CONNECTIONS as i32)?;
    Ok(socket.into())
}

/// Brings connections into the lobby for as long as the process lives.
pub fn accept(listener: &TcpListener, lobby: &Lobby) {
    for number in 0.. {
        let admitted = listener.accept().and_then(|(socket, address)| {
            if lobby.is_full() {
                wire::refuse(&socket, http::StatusCode::SERVICE_UNAVAILABLE);
                return socket.shutdown(Shutdown::Write).or(Ok(()));
            }
            lobby.admit(number, socket, address)
        });
        if admitted.is_err() {
            std::thread::sleep(PAUSE);
        }
    }
}
