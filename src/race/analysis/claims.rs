//! Guarded writes in CFML: a test and a change of one cell, under one exclusive lock.
//!
//! A busy flag, a count of free slots and a version number are all of this form.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::uses::Use;
use crate::concurrency::Seen;
use crate::diagnostic::Span;

pub struct Claim {
    /// Where the task read the cell on its way to the write, outside the lock too.
    pub tests: SmallVec<[Span; 2]>,
    /// What it found there.
    pub found: Seen,
    pub write: Use,
    /// The later write with which it gave back what it had taken.
    pub release: Option<Use>,
}

/// What one task has done to the cell since it last wrote it.
#[derive(Default)]
struct Approach {
    tests: SmallVec<[Span; 2]>,
    last_read: Option<Use>,
    /// The claim that its last write made.
    claim: Option<usize>,
}

/// The claims among the uses of one cell, in order.
pub fn claims(uses: &[Use]) -> Vec<Claim> {
    let (mut claims, mut approaches) = (Vec::<Claim>::new(), HashMap::<_, Approach>::default());
    for it in uses {
        let approach = approaches.entry(it.task).or_default();
        if it.is_read() {
            if !approach.tests.contains(&it.span) {
                approach.tests.push(it.span);
            }
            approach.last_read = Some(*it);
            continue;
        }
        let Approach { tests, last_read, claim } = std::mem::take(approach);
        if let Some(claim) =
            claim.map(|claim| &mut claims[claim]).filter(|claim| claim.is_undone_by(it))
        {
            claim.release = Some(*it);
        } else if let Some(read) =
            last_read.filter(|read| read.is_exclusive && read.is_with(it) && read.seen != it.seen)
        {
            approach.claim = Some(claims.len());
            claims.push(Claim { tests, found: read.seen, write: *it, release: None });
        }
    }
    claims
}

impl Claim {
    fn is_undone_by(&self, later: &Use) -> bool {
        !later.is_with(&self.write)
            && match (self.found, self.write.seen, later.seen) {
                // Others may have taken or given back in between.
                (Seen::Number(found), Seen::Number(left), Seen::Number(now)) => {
                    (left > found && now < left) || (left < found && now > left)
                }
                (Seen::Size(found), Seen::Size(left), _) => left < found && later.touch.commutes(),
                (Seen::Nothing, _, Seen::Flag(false)) => true,
                (found, _, now) => found == now,
            }
    }
}
