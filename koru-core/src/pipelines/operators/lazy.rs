//! The operators that hold no elements.

use super::{Lambda, Operator, compare, item_of, not};
use crate::ir::{Block, Comparison, Expr, Op, Over, Step, Type};

impl Operator<'_> {
    /// A range, an array or a slice, whose elements convert to `item`.
    pub fn of(mut self, over: Over, element: Type, item: Type) -> Expr {
        let over = match over {
            Over::Range(start, end) => Over::Range(self.input("start", start), self.input("end", end)),
            Over::Items(items) => Over::Items(self.input("items", items)),
            Over::Iterator(items) => Over::Iterator(self.input("items", items)),
        };
        let (local, read) = self.writer.local("item", element);
        let each = Step::each(local, over, vec![self.writer.fire(read.converted(&item))], self.writer.span);
        self.finish(item, vec![each])
    }

    /// The same elements in another representation of their type.
    pub fn convert(mut self, from: Expr, item: Type) -> Expr {
        let from = self.input("from", from);
        let run = self.writer.run(&from, |writer, element| vec![writer.fire(element.converted(&item))]);
        self.finish(item, vec![run])
    }

    pub fn filter(mut self, from: Expr, test: Lambda) -> Expr {
        let (from, test) = (self.input("from", from), self.capture(test));
        let run = self.writer.apply(&from, test, |writer, element, passes, out| {
            out.push(Step::branch(passes, vec![writer.fire(element)], Block::new()));
        });
        self.finish(item_of(&from.ty), vec![run])
    }

    pub fn select(mut self, from: Expr, map: Lambda) -> Expr {
        let (from, item, map) = (self.input("from", from), map.body.ty.clone(), self.capture(map));
        let run = self.writer.apply(&from, map, |writer, _, value, out| out.push(writer.fire(value)));
        self.finish(item, vec![run])
    }

    pub fn select_many(mut self, from: Expr, map: Lambda) -> Expr {
        let (from, item, map) = (self.input("from", from), item_of(&map.body.ty), self.capture(map));
        let run = self.writer.apply(&from, map, |writer, _, inner, out| {
            out.push(writer.run(&inner, |writer, element| vec![writer.fire(element)]));
        });
        self.finish(item, vec![run])
    }

    pub fn take(mut self, from: Expr, limit: Expr) -> Expr {
        let (from, limit, stop) = (self.input("from", from), self.input("limit", limit), self.label);
        let mut steps = vec![self.writer.leave_if(compare(&limit, Comparison::Eq, self.writer.count(0)), stop)];
        let taken = self.writer.program.keep("taken", self.writer.count(0), &mut steps);
        steps.push(self.writer.run(&from, |writer, element| {
            vec![
                writer.fire(element),
                writer.increment(&taken),
                writer.leave_if(compare(&taken, Comparison::Eq, limit), stop),
            ]
        }));
        self.finish(item_of(&from.ty), steps)
    }

    pub fn skip(mut self, from: Expr, limit: Expr) -> Expr {
        let (from, limit, mut steps) = (self.input("from", from), self.input("limit", limit), Block::new());
        let skipped = self.writer.program.keep("skipped", self.writer.count(0), &mut steps);
        steps.push(self.writer.run(&from, |writer, element| {
            let is_early = compare(&skipped, Comparison::Lt, limit);
            vec![Step::branch(is_early, vec![writer.increment(&skipped)], vec![writer.fire(element)])]
        }));
        self.finish(item_of(&from.ty), steps)
    }

    pub fn take_while(mut self, from: Expr, test: Lambda) -> Expr {
        let (from, test, stop) = (self.input("from", from), self.capture(test), self.label);
        let run = self.writer.apply(&from, test, |writer, element, passes, out| {
            out.extend([writer.leave_if(not(passes), stop), writer.fire(element)]);
        });
        self.finish(item_of(&from.ty), vec![run])
    }

    pub fn skip_while(mut self, from: Expr, test: Lambda) -> Expr {
        let (from, test, mut steps) = (self.input("from", from), self.capture(test), Block::new());
        let skipping = self.writer.program.keep("skipping", Expr::bool(true, self.writer.span), &mut steps);
        steps.push(self.writer.apply(&from, test, |writer, element, passes, out| {
            out.push(Step::set(skipping.clone(), skipping.clone().binary(Op::And, passes)));
            out.push(Step::branch(not(skipping), vec![writer.fire(element)], Block::new()));
        }));
        self.finish(item_of(&from.ty), steps)
    }

    pub fn concat(mut self, from: Expr, with: Expr) -> Expr {
        let item = item_of(&from.ty);
        let inputs = [self.input("from", from), self.input("with", with)];
        let steps = inputs.map(|input| self.writer.run(&input, |writer, element| vec![writer.fire(element)]));
        self.finish(item, steps.into())
    }

    pub fn enumerate(mut self, from: Expr) -> Expr {
        let (from, mut steps, mut item) = (self.input("from", from), Block::new(), Type::Error);
        let next = self.writer.program.keep("next", self.writer.count(0), &mut steps);
        steps.push(self.writer.run(&from, |writer, element| {
            let numbered = writer.record(vec![("index", next.clone()), ("item", element)]);
            item = numbered.ty.clone();
            vec![writer.fire(numbered), writer.increment(&next)]
        }));
        self.finish(item, steps)
    }

    /// Pairs `from` with a range, an array or a slice, which is read by position.
    pub fn zip_indexed(mut self, from: Expr, with: Over) -> Expr {
        let (from, mut steps) = (self.input("from", from), Block::new());
        let (start, end, items) = match with {
            Over::Range(start, end) => (self.input("start", start), self.input("end", end), None),
            Over::Items(items) | Over::Iterator(items) => {
                let items = self.input("items", items);
                (self.writer.count(0), items.clone().unary(Op::Len, Type::USIZE), Some(items))
            }
        };
        let item = self.pair_by_position(&from, [start, end], items, &mut steps);
        self.finish(item, steps)
    }

    /// Writes the loop of a zip over the positions between `bounds`, and gives the type of its pairs.
    pub(super) fn pair_by_position(
        &mut self,
        from: &Expr,
        [start, end]: [Expr; 2],
        items: Option<Expr>,
        steps: &mut Block,
    ) -> Type {
        let (at, stop, mut item) = (self.writer.program.keep("at", start, steps), self.label, Type::Error);
        steps.push(self.writer.run(from, |writer, left| {
            let right = items.map_or(at.clone(), |items| items.index(at.clone()));
            let pair = writer.record(vec![("left", left), ("right", right)]);
            item = pair.ty.clone();
            vec![writer.leave_if(compare(&at, Comparison::Ge, end), stop), writer.fire(pair), writer.increment(&at)]
        }));
        item
    }
}
