//! Each behaviour is tested on both schedulers where it can be without relying on real timing.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;

use super::LockMode::{Exclusive, ReadOnly};
use super::*;
use crate::diagnostic::Span;
use crate::text::Text;

const LONG: Duration = Duration::from_secs(600);
const BRIEF: Duration = Duration::from_millis(2);

fn on_both(test: impl Fn()) {
    test();
    (1..=3).for_each(|seed| simulate_seeded(seed, &test));
}

fn start(name: &str, job: impl FnOnce() + Send + 'static) -> Task {
    spawn(name, Box::new(job)).unwrap()
}

fn join_all(tasks: Vec<Task>) {
    tasks.iter().for_each(|task| assert_eq!(task.join(Some(LONG)), Ok(true)));
}

fn lock<'a>(
    table: &'a LockTable,
    name: &str,
    mode: LockMode,
    timeout: Duration,
) -> Result<Held<'a>, LockFailure> {
    let id = LockId::Named(&Text::from(name));
    table.acquire(&LockRequest {
        id,
        mode,
        timeout: Some(timeout),
        skippable: false,
        span: Span::default(),
    })
}

fn await_that(condition: impl Fn() -> bool) {
    while !condition() {
        sleep(BRIEF).unwrap();
    }
}

#[test]
fn a_writer_is_alone_and_nobody_is_left_waiting() {
    on_both(|| {
        let shared = Arc::new((LockTable::default(), AtomicUsize::new(0), AtomicUsize::new(0)));
        let worker = |number: usize| {
            let shared = shared.clone();
            start("worker", move || {
                let (table, inside, intact) = &*shared;
                for turn in 0..500 {
                    let (mode, weight) = if (turn + number).is_multiple_of(3) {
                        (Exclusive, 100)
                    } else {
                        (ReadOnly, 1)
                    };
                    let _held = lock(table, ["Stock", "STOCK"][turn % 2], mode, LONG).unwrap();
                    let others = inside.fetch_add(weight, SeqCst);
                    checkpoint().unwrap();
                    if turn % 50 == 0 {
                        std::thread::yield_now();
                    }
                    inside.fetch_sub(weight, SeqCst);
                    let allowed = if mode == Exclusive { others == 0 } else { others < 100 };
                    intact.fetch_add(allowed.into(), SeqCst);
                }
            })
        };
        join_all((0..8).map(worker).collect());
        assert_eq!(shared.2.load(SeqCst), 8 * 500);
    });
}

#[test]
fn a_lock_is_reentrant_but_cannot_be_upgraded() {
    on_both(|| {
        let table = LockTable::default();
        let nested = [Exclusive, ReadOnly, Exclusive].map(|mode| lock(&table, "a", mode, BRIEF));
        assert!(nested.iter().all(Result::is_ok));
        drop(nested);
        let _reading = lock(&table, "a", ReadOnly, BRIEF).unwrap();
        let upgraded = lock(&table, "a", Exclusive, BRIEF);
        assert!(matches!(upgraded, Err(LockFailure::TimedOut { upgrade: true, .. })));
    });
}

#[test]
fn a_timeout_names_the_holder() {
    on_both(|| {
        let shared = Arc::new((LockTable::default(), AtomicBool::new(false)));
        let theirs = shared.clone();
        let holder = start("slow", move || {
            let _held = lock(&theirs.0, "a", Exclusive, LONG).unwrap();
            theirs.1.store(true, SeqCst);
            sleep(LONG).unwrap_err();
        });
        await_that(|| shared.1.load(SeqCst));
        let Err(LockFailure::TimedOut { holders, upgrade: false, .. }) =
            lock(&shared.0, "a", ReadOnly, BRIEF)
        else {
            panic!("the lock is held");
        };
        assert_eq!((holders[0].task.as_str(), holders[0].mode), ("slow", Exclusive));
        assert!(holders[0].held_for >= BRIEF);
        assert_eq!(holder.join(Some(BRIEF)), Ok(false));
        holder.cancel();
        assert!(lock(&shared.0, "a", ReadOnly, LONG).is_ok());
    });
}

#[test]
fn a_task_that_keeps_retaking_a_lock_starves_nobody() {
    on_both(|| {
        let shared = Arc::new((LockTable::default(), AtomicUsize::new(0)));
        let theirs = shared.clone();
        let hog = start("hog", move || {
            while let Ok(_held) = lock(&theirs.0, "a", Exclusive, LONG) {
                theirs.1.fetch_add(1, SeqCst);
                if sleep(BRIEF).is_err() {
                    break;
                }
            }
        });
        await_that(|| shared.1.load(SeqCst) > 0);
        assert!(lock(&shared.0, "a", Exclusive, Duration::from_secs(30)).is_ok());
        hog.cancel();
    });
}

#[test]
fn a_waiting_writer_holds_new_readers_back() {
    simulate_seeded(1, || {
        let shared = Arc::new((LockTable::default(), Mutex::new(vec![])));
        let reading = lock(&shared.0, "a", ReadOnly, LONG).unwrap();
        let arrive = |mode| {
            let shared = shared.clone();
            let task = start("late", move || {
                let _held = lock(&shared.0, "a", mode, LONG).unwrap();
                shared.1.lock().push(mode);
            });
            sleep(BRIEF).unwrap();
            task
        };
        let tasks = vec![arrive(Exclusive), arrive(ReadOnly)];
        drop(reading);
        join_all(tasks);
        assert_eq!(*shared.1.lock(), [Exclusive, ReadOnly]);
    });
}

#[test]
fn the_deadline_ends_a_wait() {
    on_both(|| {
        set_deadline(Some(now() + BRIEF));
        assert_eq!(sleep(LONG), Err(Interrupt::Deadline));
        assert_eq!(checkpoint(), Err(Interrupt::Deadline));
        set_deadline(None);
        assert_eq!((deadline(), checkpoint()), (None, Ok(())));
    });
}

#[test]
fn tasks_that_block_all_get_a_thread() {
    on_both(|| {
        let arrived = Arc::new(AtomicUsize::new(0));
        let sleeper = |_| {
            let arrived = arrived.clone();
            start("sleeper", move || {
                arrived.fetch_add(1, SeqCst);
                sleep(LONG).unwrap_err();
            })
        };
        let tasks: Vec<_> = (0..200).map(sleeper).collect();
        await_that(|| arrived.load(SeqCst) == 200);
        tasks.iter().for_each(Task::cancel);
        join_all(tasks);
    });
}

#[test]
fn a_seed_decides_the_order_the_clock_and_the_random_numbers() {
    let observe = |seed| {
        let log = Arc::new(Mutex::new(vec![]));
        let logger = |name: usize| {
            let log = log.clone();
            start("logger", move || {
                for _ in 0..50 {
                    checkpoint().unwrap();
                    log.lock().push((name, now(), random()));
                }
            })
        };
        simulate_seeded(seed, || join_all((0..3).map(logger).collect()));
        std::mem::take(&mut *log.lock())
    };
    assert_eq!(observe(1), observe(1));
    assert_ne!(observe(1), observe(2));
}

#[test]
fn a_simulation_that_is_stuck_is_abandoned() {
    assert_eq!(simulate_seeded(1, || current_task().join(None)), Err(Interrupt::Abandoned));
}

#[test]
fn every_task_has_a_big_stack() {
    let is_big = || stack_left() > running_stack_bytes() / 2;
    assert!(with_big_stack(is_big));
    assert!(simulate_seeded(1, || is_big() && !on_os_stack(is_simulated) && is_big()));
}
