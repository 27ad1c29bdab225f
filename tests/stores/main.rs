//! Random changes and queries, run on a store and on a plain model of the rules, with and without an index.

mod in_rust;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const CAPACITY: usize = 48;

/// `pick` chooses among all handles ever issued, stale ones too.
#[derive(Clone, Copy, Debug)]
enum Action {
    Insert {
        key: i32,
    },
    Take {
        pick: usize,
    },
    Write {
        pick: usize,
        key: i32,
    },
    First {
        key: i64,
    },
    Members {
        key: i32,
    },
    /// A query whose visits take their own row.
    Drop {
        below: i32,
    },
    Clear,
    /// A query whose visits each run the next `each` actions of the script, which may be walks too.
    Walk {
        each: usize,
    },
}

impl Action {
    fn encoded(self) -> [i64; 3] {
        match self {
            Action::Insert { key } => [0, 0, key.into()],
            Action::Take { pick } => [1, pick as i64, 0],
            Action::Write { pick, key } => [2, pick as i64, key.into()],
            Action::First { key } => [3, 0, key],
            Action::Members { key } => [4, 0, key.into()],
            Action::Drop { below } => [5, 0, below.into()],
            Action::Clear => [6, 0, 0],
            Action::Walk { each } => [7, each as i64, 0],
        }
    }
}

mod swept {
    koru::koru! {
        import app/tests/stores/interpreter

        pub state World

        pub tor run { actions: []const [3]i64 }
        ! entry i64

        run = app/tests/stores/interpreter:run(actions)
        ! entry value |> entry(value)
    }
}

mod indexed {
    koru::koru! {
        import app/tests/stores/interpreter
        import std/indexes

        std/indexes:store(rows, key)

        pub state World

        pub tor run { actions: []const [3]i64 }
        ! entry i64

        run = app/tests/stores/interpreter:run(actions)
        ! entry value |> entry(value)
    }
}

fn logs(actions: &[Action]) -> [Vec<i64>; 2] {
    let actions: Vec<_> = actions.iter().map(|action| action.encoded()).collect();
    let (mut by_sweeps, mut by_index) = (Vec::new(), Vec::new());
    koru::koru! {
        swept::run(state: &mut swept::World::new(), actions: &actions[..])
        ! entry value |> { by_sweeps.push(value) }

        indexed::run(state: &mut indexed::World::new(), actions: &actions[..])
        ! entry value |> { by_index.push(value) }
    }
    [by_sweeps, by_index]
}

struct Model<'a> {
    script: std::slice::Iter<'a, Action>,
    /// The id and the key of each row.
    rows: Vec<(usize, i32)>,
    issued: usize,
    log: Vec<i64>,
}

impl Model<'_> {
    fn run(actions: &[Action]) -> Vec<i64> {
        let mut model = Model { script: actions.iter(), rows: Vec::new(), issued: 0, log: Vec::new() };
        model.play(actions.len());
        model.act(Action::Walk { each: 0 });
        model.log
    }

    fn play(&mut self, actions: usize) {
        for _ in 0..actions {
            let Some(&action) = self.script.next() else { return };
            self.act(action);
        }
    }

    fn note(&mut self, id: Option<usize>) {
        self.log.push(id.map_or(-1, |id| id as i64));
    }

    fn picked(&self, pick: usize) -> Option<usize> {
        self.rows.iter().position(|&(id, _)| id == pick % self.issued.max(1))
    }

    /// Visits the lowest of the rows that were there at the start and have not had their turn.
    fn query(&mut self, mut visit: impl FnMut(&mut Self, usize, (usize, i32))) {
        let mut due: Vec<usize> = self.rows.iter().map(|&(id, _)| id).collect();
        while let Some(position) = self.rows.iter().position(|(id, _)| due.contains(id)) {
            let row = self.rows[position];
            due.retain(|&id| id != row.0);
            visit(self, position, row);
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Insert { .. } if self.rows.len() == CAPACITY => self.note(None),
            Action::Insert { key } => {
                self.rows.push((self.issued, key));
                self.issued += 1;
            }
            Action::Take { pick } => {
                let taken = self.picked(pick).map(|position| self.rows.swap_remove(position).0);
                self.note(taken);
            }
            Action::Write { pick, key } => match self.picked(pick) {
                Some(position) => self.rows[position].1 = key,
                None => self.note(None),
            },
            Action::First { key } => self.note(self.rows.iter().find(|row| i64::from(row.1) == key).map(|row| row.0)),
            Action::Members { key } => {
                self.query(|model, _, row| model.log.extend((row.1 == key).then_some(row.0 as i64)))
            }
            Action::Drop { below } => self.query(|model, position, (id, key)| {
                if key < below {
                    model.note(Some(id));
                    model.rows.swap_remove(position);
                }
            }),
            Action::Clear => self.rows.clear(),
            Action::Walk { each } => self.query(|model, position, (id, _)| {
                model.note(Some(position));
                model.play(each);
                model.note(Some(id));
            }),
        }
    }
}

/// Few keys make long runs of duplicates, and many make buckets that hold several keys.
fn script() -> impl Strategy<Value = Vec<Action>> {
    prop_oneof![Just(2), Just(8), Just(200)].prop_flat_map(|keys: i32| {
        let (key, pick) = (-keys..keys, 0..1000_usize);
        let action = prop_oneof![
            120 => key.clone().prop_map(|key| Action::Insert { key }),
            100 => pick.clone().prop_map(|pick| Action::Take { pick }),
            30 => (pick, key.clone()).prop_map(|(pick, key)| Action::Write { pick, key }),
            30 => (key.clone(), 0..8).prop_map(|(key, far)| Action::First { key: i64::from(key) + (i64::from(far == 0) << 32) }),
            20 => key.clone().prop_map(|key| Action::Members { key }),
            2 => key.prop_map(|below| Action::Drop { below }),
            1 => Just(Action::Clear),
            5 => (0..9_usize).prop_map(|each| Action::Walk { each }),
        ];
        prop::collection::vec(action, 0..500)
    })
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(161), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_store_follows_the_model(actions in script()) {
        let expected = Model::run(&actions);
        prop_assert_eq!(logs(&actions), [expected.clone(), expected]);
    }
}
