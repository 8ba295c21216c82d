//! Which orders of things a run may have changed without blame.

use foldhash::{HashMap, HashSet};

use crate::concurrency::Seen;
use crate::concurrency::simulation::PlacePart;
use crate::race::analysis::{Touch, Use, Uses};
use crate::race::outcome::{Leeway, words};
use crate::race::program::Program;

/// The order of independent appends does not count, in the state or in a text that lists them.
pub fn of<'a>(uses: &Uses) -> Leeway<'a> {
    let (mut leeway, mut varying) = (Leeway::default(), HashSet::default());
    for cell in uses.cells() {
        let Some(place) = uses.history.place_of(cell[0].index) else { continue };
        let is_table = uses.history.is_in_database(cell[0].index);
        let is_appended = by_several(cell.iter().filter(|it| it.touch.commutes()))
            && (is_table || place.part == PlacePart::Shape && !has_stale_append(cell));
        if is_appended {
            leeway.appended.insert(place.container);
        }
        let adds_keys = cell.iter().filter(|it| it.touch == Touch::Insert).nth(1).is_some();
        if is_appended || adds_keys || by_several(text_updates(cell)) {
            varying.insert(place.container);
        }
    }
    leeway.lists_vary = !varying.is_empty();
    leeway.listers = readers(uses, &varying);
    leeway
}

/// A bit for each request that looked into one of these containers.
fn readers(uses: &Uses, containers: &HashSet<u32>) -> u32 {
    let is_its = |cell: &&[Use]| {
        uses.history.place_of(cell[0].index).is_some_and(|it| containers.contains(&it.container))
    };
    let reads = uses.cells().filter(is_its).flatten().filter(|it| it.is_read());
    reads.fold(0, |bits, read| bits | 1 << read.request)
}

/// Whether a request looked at an array, and appended to it after another had. What it appends may
/// then depend on what it saw, as a bid on the highest so far does.
fn has_stale_append(cell: &[Use]) -> bool {
    let (mut have_looked, mut are_stale) = (0_u32, 0_u32);
    cell.iter().any(|it| {
        let own = 1 << it.request;
        let is_stale = it.touch == Touch::Append && are_stale & own != 0;
        are_stale &= !own;
        if it.is_read() {
            have_looked |= own;
        } else {
            have_looked &= !own;
            are_stale |= have_looked;
        }
        is_stale
    })
}

fn by_several<'u>(mut uses: impl Iterator<Item = &'u Use>) -> bool {
    uses.next().is_some_and(|first| uses.any(|it| it.task != first.task))
}

/// The writes that made one text from another under a lock, as `listAppend` and `&=` do.
fn text_updates(cell: &[Use]) -> impl Iterator<Item = &Use> {
    let is_update = |[read, write]: &&[Use; 2]| {
        read.is_read()
            && !write.is_read()
            && read.is_with(write)
            && matches!(write.seen, Seen::Text(_))
    };
    cell.array_windows().filter(is_update).map(|[_, write]| write)
}

/// The words that only one request was sent, each with that request.
pub fn owners(program: &Program) -> HashMap<String, usize> {
    let (mut owners, mut shared) = (HashMap::default(), HashSet::default());
    for (request, page) in program.pages.iter().enumerate() {
        for (_, value) in page.fields() {
            // A single digit may just as well be a position in the list.
            let is_telling = |word: &&str| word.len() > 1 || word.starts_with(char::is_alphabetic);
            for word in words(&value).filter(is_telling) {
                if *owners.entry(word.to_string()).or_insert(request) != request {
                    shared.insert(word.to_string());
                }
            }
        }
    }
    owners.retain(|word, _| !shared.contains(word));
    owners
}
