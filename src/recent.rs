//! A small cache of the work that was done last. Each of its users keeps one for each thread.

/// At most `N` entries, with the one that was used last first.
pub struct Recent<T, const N: usize>([Option<T>; N]);

impl<T, const N: usize> Recent<T, N> {
    pub const fn new() -> Self {
        Self([const { None }; N])
    }

    #[inline]
    pub fn find(&mut self, is_wanted: impl Fn(&T) -> bool) -> Option<&mut T> {
        let index = self.0.iter().position(|entry| entry.as_ref().is_some_and(&is_wanted))?;
        self.move_to_front(index).as_mut()
    }

    /// The entry that has gone unused for longest makes way.
    #[inline]
    pub fn add(&mut self, entry: T) -> &mut T {
        self.move_to_front(N - 1).insert(entry)
    }

    #[inline]
    pub fn find_or_add(&mut self, is_wanted: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> &T {
        if self.find(is_wanted).is_none() {
            self.add(make());
        }
        self.0[0].as_ref().expect("what was found or added comes first")
    }

    #[inline]
    fn move_to_front(&mut self, index: usize) -> &mut Option<T> {
        if index > 0 {
            self.0[..=index].rotate_right(1);
        }
        &mut self.0[0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_that_has_gone_unused_for_longest_makes_way() {
        let (mut recent, mut made) = (Recent::<char, 3>::new(), String::new());
        for wanted in "abcadacb".chars() {
            let make = || {
                made.push(wanted);
                wanted
            };
            assert_eq!(*recent.find_or_add(|&entry| entry == wanted, make), wanted);
        }
        assert_eq!(made, "abcdb");
    }
}
