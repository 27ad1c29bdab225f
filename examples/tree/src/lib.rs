//! A generic, recursive walk that lends its values, and a search that abandons it.

/// A value and its subtrees.
pub struct Tree<T> {
    /// What this node holds.
    pub value: T,
    /// The nodes below it.
    pub kids: Vec<Tree<T>>,
}

koru::koru! {
    /// Visits each value, parents first.
    pub tor walk<'t, T> { node: &'t Tree<T> }
    ! visit &'t T
    | ?done

    walk = visit(&node.value) |> for(&node.kids)
    ! each kid |> walk(node: kid)
        ! visit v |> visit(v)
    | done => done

    /// The first value that `pred` accepts.
    pub tor find<'t, T, P> { root: &'t Tree<T>, mut pred: P } where P: FnMut(&T) -> bool
    | found &'t T
    | missing

    find = walk(node: root)
    ! visit v when pred(v) => found v
    => missing

    /// Visits each value with its depth. Each level adds one on the way out.
    pub tor depths<'t, T> { node: &'t Tree<T> }
    ! at { depth: usize, value: &'t T }

    depths = at(depth: 0, value: &node.value) |> for(&node.kids)
    ! each kid |> depths(node: kid)
        ! at below |> at(depth: below.depth + 1, below.value)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Neither `Clone` nor `Debug` nor `'static`.
    struct Name<'a>(&'a str);

    fn tree(names: &str) -> Tree<Name<'_>> {
        let node = |at: usize, kids| Tree { value: Name(&names[at..=at]), kids };
        node(0, vec![node(1, vec![node(2, vec![])]), node(3, vec![])])
    }

    #[test]
    fn a_search_stops_at_its_first_hit() {
        let (names, mut asked) = (String::from("abcd"), 0);
        let tree = tree(&names);
        let end: find::Outcome<'_, Name<'_>> = find(&tree, |name| {
            asked += 1;
            name.0 == "c"
        });
        assert!(matches!(end, find::Outcome::Found(Name("c"))));
        assert_eq!(asked, 3);
        assert!(matches!(find(&tree, |_| false), find::Outcome::Missing));
    }

    #[test]
    fn payloads_outlive_the_walk() {
        struct Keep<'t, T>(Vec<&'t T>);

        impl<'t, T> walk::Handler<'t, T> for Keep<'t, T> {
            fn visit(&mut self, value: &'t T) {
                self.0.push(value);
            }
        }

        let (tree, mut kept) = (tree("abcd"), Keep(Vec::new()));
        assert!(matches!(walk(&tree, &mut kept), Some(walk::Outcome::Done)));
        assert_eq!(kept.0.iter().map(|name| name.0).collect::<String>(), "abcd");
    }

    #[test]
    fn each_level_can_change_the_payload() {
        let (tree, mut seen) = (tree("abcd"), Vec::new());
        koru::koru! {
            depths(node: &tree)
            ! at { depth, value } |> { seen.push((value.0, depth)) }
        }
        assert_eq!(seen, [("a", 0), ("b", 1), ("c", 2), ("d", 1)]);
    }
}
