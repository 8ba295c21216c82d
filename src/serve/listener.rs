//! The threads that take connections. One that gets a connection keeps it, and sees that another
//! thread is left to accept the next.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use socket2::{Domain, Socket, Type};

use super::{Counted, WebServer, wire};
use crate::limits;

/// How many threads may wait for a connection. The others end, and give their memory back.
const SPARE_THREADS: usize = 16;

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

/// Starts a thread with room to run CFML. It is none of the pool's, which pages can use up.
pub fn spawn(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(job).map(drop)
}

impl WebServer {
    pub(super) fn add_thread(self: &Arc<Self>) -> io::Result<()> {
        let web = self.clone();
        self.accepting.fetch_add(1, SeqCst);
        spawn(move || web.accept()).inspect_err(|_| _ = self.accepting.fetch_sub(1, SeqCst))
    }

    fn accept(self: Arc<Self>) {
        loop {
            let Ok((socket, client)) = self.listener.accept() else {
                std::thread::sleep(PAUSE);
                continue;
            };
            let _connected = Counted::new(&self.connected);
            let is_last = self.accepting.fetch_sub(1, SeqCst) == 1;
            if self.connected.load(SeqCst) > limits::CONNECTIONS
                || is_last && self.add_thread().is_err()
            {
                wire::refuse(&socket, http::StatusCode::SERVICE_UNAVAILABLE);
            } else {
                // The panic hook tells of it, and the other connections go on.
                let _ = catch_unwind(AssertUnwindSafe(|| self.converse(socket, client)));
            }
            let join = |count| (count < SPARE_THREADS).then_some(count + 1);
            if self.accepting.try_update(SeqCst, SeqCst, join).is_err() {
                return;
            }
        }
    }
}
