//! Which orders of things a run may have changed without blame.

use foldhash::{HashMap, HashSet};

use crate::concurrency::Seen;
use crate::concurrency::simulation::PlacePart;
use crate::race::analysis::{Touch, Use, Uses};
use crate::race::outcome::{Leeway, words};
use crate::race::program::Program;

/// The order of independent appends does not count, in the state or in a text that lists them.
pub fn of<'a>(uses: &Uses) -> Leeway<'a> {
    let mut leeway = Leeway::default();
    for cell in uses.cells() {
        let Some(place) = uses.history.place_of(cell[0].index) else { continue };
        let is_collection =
            place.part == PlacePart::Shape || uses.history.is_in_database(cell[0].index);
        if is_collection && by_several(cell.iter().filter(|it| it.touch.commutes())) {
            leeway.appended.insert(place.container);
            leeway.lists_vary = true;
        }
        let adds_keys = cell.iter().filter(|it| it.touch == Touch::Insert).nth(1).is_some();
        leeway.lists_vary |= adds_keys || by_several(text_updates(cell));
    }
    leeway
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
            // A number may just as well be a position in the list.
            for word in words(&value).filter(|word| word.starts_with(char::is_alphabetic)) {
                if *owners.entry(word.to_string()).or_insert(request) != request {
                    shared.insert(word.to_string());
                }
            }
        }
    }
    owners.retain(|word, _| !shared.contains(word));
    owners
}
