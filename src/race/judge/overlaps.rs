//! The ways in which two requests use one cell that make responses a fault, though each is possible.

use foldhash::HashMap;

use crate::concurrency::Seen;
use crate::race::analysis::{Conflict, Touch, Use, Uses};

/// What one party has read of a cell since it last wrote it.
struct Reading {
    first: usize,
    last: usize,
}

/// Calls `found` with each write that follows a read by its own party, and with the writes
/// so far. Each of those comes with whether it followed a read too.
fn each_update(
    cell: &[Use],
    party: fn(&Use) -> usize,
    mut found: impl FnMut(&Reading, &Use, &[(Use, bool)]),
) {
    let (mut readings, mut writes) = (HashMap::<_, Reading>::default(), vec![]);
    for it in cell {
        if it.is_read() {
            let reading = readings.entry(party(it)).or_insert(Reading { first: it.index, last: 0 });
            reading.last = it.index;
            if it.seen == Seen::Declined {
                reading.first = it.index;
            }
        // An append lands on whichever element is next, whatever was once read there.
        } else if it.touch != Touch::Append || it.seen != Seen::Added {
            let reading = readings.remove(&party(it));
            reading.iter().for_each(|reading| found(reading, it, &writes));
            writes.push((*it, reading.is_some()));
        }
    }
}

fn since(writes: &[(Use, bool)], index: usize) -> impl Iterator<Item = &(Use, bool)> {
    writes[writes.partition_point(|(write, _)| write.index < index)..].iter()
}

/// Two requests each read a cell and then wrote it, neither seeing the other's write.
pub fn crossed_updates(uses: &Uses) -> Vec<Conflict> {
    let mut crossed = vec![];
    for cell in uses.cells() {
        each_update(
            cell,
            |it| it.request,
            |reading, write, writes| {
                let rival = since(writes, reading.first).find(|(_, is_update)| *is_update);
                crossed.extend(rival.map(|(rival, _)| Conflict {
                    first: reading.first,
                    second: rival.index,
                    stale_use: Some(write.index),
                }));
            },
        );
    }
    crossed
}

/// The entries at which a task wrote over another's change, which came after its own last look.
pub fn stale_writes(uses: &Uses) -> Vec<usize> {
    let mut stale = vec![];
    for cell in uses.variables() {
        each_update(
            cell,
            |it| it.task,
            |reading, write, writes| {
                let seen = seen_at(cell, reading.last);
                let has_changed = since(writes, reading.last).any(|(rival, _)| rival.seen != seen);
                stale.extend((has_changed && write.touch == Touch::Write).then_some(write.index));
            },
        );
    }
    stale
}

fn seen_at(cell: &[Use], index: usize) -> Seen {
    cell[cell.partition_point(|it| it.index < index)].seen
}

/// A request read back, with no lock, a variable that it had written, and found another's value.
pub fn read_backs(uses: &Uses) -> Vec<Conflict> {
    let mut read_backs = vec![];
    for cell in uses.variables() {
        let (mut own, mut last) = (HashMap::default(), None::<&Use>);
        for it in cell {
            if !it.is_read() {
                own.insert(it.request, it.seen);
                last = Some(it);
            } else if let Some(rival) = last.filter(|rival| rival.request != it.request)
                && it.section.is_none()
                && own.remove(&it.request).is_some_and(|written| written != it.seen)
            {
                read_backs.push(Conflict { first: rival.index, second: it.index, stale_use: None });
            }
        }
    }
    read_backs
}
