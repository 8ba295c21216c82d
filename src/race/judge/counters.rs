//! Numbers that requests draw from counters of their own, or from the size of what they add to.
//!
//! Each such number is right, and yet no order of whole requests need give the same pairs of them: the
//! request with the first ticket may get the second receipt.

use crate::concurrency::Seen;
use crate::concurrency::simulation::PlacePart;
use crate::race::analysis::{Touch, Use, Uses, claims};

pub struct Counters {
    /// Whether the requests are tangled by nothing but drawing numbers and counting after adding.
    pub explain_answers: bool,
    /// Whether they meet at nothing but drawing numbers and adding. A count that is stored is stale.
    pub explain_state: bool,
}

impl Counters {
    pub fn of(uses: &Uses) -> Self {
        let is_drawn_from = |cell: &&[Use]| is_counter(cell) || is_only_added_to(uses, cell);
        let (drawn, rest): (Vec<_>, Vec<_>) = uses.cells().partition(is_drawn_from);
        let is_only_drawn_from = |cell: &&[Use]| is_counter(cell) || !cell.iter().any(Use::is_read);
        let is_one_requests = |cell: &&[Use]| cell.iter().all(|it| it.request == cell[0].request);
        let is_tangled = Uses::are_tangled(rest.iter().map(|cell| without_first_checks(cell)));
        Self {
            explain_answers: !drawn.is_empty() && !is_tangled,
            explain_state: drawn.iter().all(is_only_drawn_from) && rest.iter().all(is_one_requests),
        }
    }
}

/// Whether the cell only ever goes up by one, and is read only by a task that is raising it.
fn is_counter(cell: &[Use]) -> bool {
    let writes = || cell.iter().filter(|it| !it.is_read());
    let counts_up = writes().zip(writes().skip(1)).all(|(earlier, later)| {
        matches!((earlier.seen, later.seen), (Seen::Number(a), Seen::Number(b)) if b == a + 1.0)
    });
    let is_draw = |uses: &[Use]| {
        let is_update = uses[0].is_read() && uses[0].is_exclusive && !uses.iter().all(Use::is_read);
        is_update || uses.iter().all(|it| it.touch == Touch::Append)
    };
    writes().nth(1).is_some() && counts_up && cell.chunk_by(Use::is_with).all(is_draw)
}

/// Whether the cell is part of a collection that requests add to, and look at only after adding.
fn is_only_added_to(uses: &Uses, cell: &[Use]) -> bool {
    let history = uses.history;
    let has_added = |read: &Use| {
        let shape = history.trace.entries[read.index]
            .access()
            .and_then(|(place, _)| history.shape_of(place));
        let adds = shape.map_or(cell, |shape| uses.of_cell(shape));
        adds.iter()
            .take_while(|it| it.index < read.index)
            .any(|it| it.request == read.request && it.touch.commutes())
    };
    let is_addition = |it: &Use| {
        let is_shape =
            history.place_of(it.index).is_some_and(|place| place.part == PlacePart::Shape);
        it.touch.commutes()
            && (is_shape || it.seen == Seen::Added || history.is_in_database(it.index))
    };
    cell.iter().all(|it| if it.is_read() { has_added(it) } else { is_addition(it) })
}

/// Without the unlocked tests of double-checked locking, which decide nothing.
fn without_first_checks(cell: &[Use]) -> impl Iterator<Item = &Use> {
    let tests = Vec::from_iter(claims(cell).into_iter().flat_map(|claim| claim.tests));
    cell.iter()
        .filter(move |it| !(it.is_read() && it.section.is_none() && tests.contains(&it.span)))
}
