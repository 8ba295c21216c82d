//! The threads that serve connections, and which of them may run.
//!
//! A thread takes a *seat* for each turn that it gives a connection, and there are as many seats as
//! cores. One that finds no connection ready waits in the [`Lobby`] for more, or rests if another is
//! waiting there already.
//!
//! A thread gives up its seat when it is about to block, and the watchdog takes the seat from one
//! that has kept it for a whole [`TICK`]. Either way the thread finishes its turn, on its own stack,
//! while another is called to the seat.

use std::collections::VecDeque;
use std::io;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::lobby::{Client, Doorbell, Lobby};
use crate::{concurrency, limits};

/// How often the watchdog looks while there is work.
const TICK: Duration = Duration::from_millis(1);

/// A turn that is shorter than this is over before a second thread would be of use.
const BRIEF: Duration = Duration::from_micros(100);

/// How long a thread rests before it ends, and gives its memory back.
const IDLE_LIFE: Duration = Duration::from_secs(5);

/// Answers what a client has sent, and returns whether its connection is still open.
type Turn = Box<dyn Fn(&Client) -> bool + Send + Sync>;

pub struct Crew {
    lobby: Arc<Lobby>,
    turn: Turn,
    seats: usize,
    state: Mutex<State>,
    watchdog: Condvar,
}

struct State {
    ready: VecDeque<Client>,
    /// `None` while a thread is waiting with it.
    doorbell: Option<Doorbell>,
    /// Who has a seat, and since when.
    seated: Vec<(ThreadId, Instant)>,
    /// The last to rest is called first, so that those who are not needed come to their end.
    resting: Vec<Arc<Condvar>>,
    /// Whether a thread is on its way. When it arrives, it calls the next if need be.
    called: bool,
    /// Since when a thread has been needed, with none to be had and none coming free.
    short_since: Option<Instant>,
}

impl Crew {
    pub fn start(lobby: Arc<Lobby>, doorbell: Doorbell, turn: Turn) -> io::Result<()> {
        // Even on one core requests must overlap, or no page would show its races.
        let seats = thread::available_parallelism().map_or(1, NonZero::get).max(2);
        let state = Mutex::new(State {
            ready: VecDeque::new(),
            doorbell: Some(doorbell),
            seated: vec![],
            resting: vec![],
            called: false,
            short_since: None,
        });
        let crew = Arc::new(Self { lobby, turn, seats, state, watchdog: Condvar::new() });
        thread::Builder::new().spawn(move || crew.watch()).map(drop)
    }

    fn work(self: Arc<Self>) {
        let (me, crew, alarm) = (thread::current().id(), self.clone(), Arc::new(Condvar::new()));
        concurrency::before_blocking(move || crew.step_aside(me));
        let mut was_brief = true;
        let mut state = self.state.lock();
        state.called = false;
        loop {
            state.short_since = None;
            if state.seated.len() < self.seats
                && let Some(client) = state.ready.pop_front()
            {
                let began = Instant::now();
                state.seated.push((me, began));
                if !(was_brief && state.ready.is_empty()) {
                    self.call(&mut state);
                }
                self.watchdog.notify_one();
                let again = MutexGuard::unlocked(&mut state, || self.serve(client));
                was_brief = began.elapsed() < BRIEF;
                state.seated.retain(|&(thread, _)| thread != me);
                state.ready.extend(again);
            } else if state.ready.is_empty() && state.doorbell.is_some() {
                self.wait_at_door(&mut state);
            } else {
                state.resting.push(alarm.clone());
                if alarm.wait_for(&mut state, IDLE_LIFE).timed_out() {
                    return;
                }
                state.called = false;
            }
        }
    }

    /// Waits a while for clients to get ready, unless another thread is doing so.
    fn wait_at_door(&self, state: &mut MutexGuard<State>) {
        if let Some(mut doorbell) = state.doorbell.take() {
            let clients = MutexGuard::unlocked(state, || self.lobby.wait(&mut doorbell));
            state.ready.extend(clients);
            state.doorbell = Some(doorbell);
        }
    }

    /// With every thread stuck, a refusal is better than silence.
    fn turn_away(&self, state: &mut MutexGuard<State>) {
        for client in state.ready.drain(..) {
            client.line.lock().refuse(http::StatusCode::SERVICE_UNAVAILABLE);
            self.lobby.forget(client);
        }
        self.wait_at_door(state);
    }

    /// Returns the client if it has sent more meanwhile.
    fn serve(&self, client: Client) -> Option<Client> {
        // The panic hook tells of it, and the other connections go on.
        if catch_unwind(AssertUnwindSafe(|| (self.turn)(&client))).unwrap_or(false) {
            return self.lobby.take_back(client);
        }
        self.lobby.forget(client);
        None
    }

    fn step_aside(self: &Arc<Self>, me: ThreadId) {
        let mut state = self.state.lock();
        state.seated.retain(|&(thread, _)| thread != me);
        self.call(&mut state);
    }

    /// Calls a thread if there is a seat for it, and a client to serve or nobody at the door.
    fn call(self: &Arc<Self>, state: &mut State) {
        if state.called || state.seated.len() >= self.seats || state.is_quiet() {
            return;
        }
        let crew = self.clone();
        // If the system has no more threads, the watchdog tries again.
        state.called = std::iter::from_fn(|| state.resting.pop()).any(|alarm| alarm.notify_one())
            || concurrency::spawn_thread(move || crew.work()).is_ok();
        state.short_since = (!state.called).then(|| state.short_since.unwrap_or_else(Instant::now));
    }

    fn watch(self: Arc<Self>) {
        let mut state = self.state.lock();
        loop {
            state.seated.retain(|(_, since)| since.elapsed() < TICK);
            self.call(&mut state);
            if state.short_since.is_some_and(|since| since.elapsed() >= limits::THREAD_WAIT) {
                self.turn_away(&mut state);
            }
            if state.seated.is_empty() && state.is_quiet() {
                self.watchdog.wait(&mut state);
            }
            MutexGuard::unlocked(&mut state, || thread::sleep(TICK));
        }
    }
}

impl State {
    /// Whether no client is ready, and a thread is waiting for the next.
    fn is_quiet(&self) -> bool {
        self.ready.is_empty() && self.doorbell.is_none()
    }
}
