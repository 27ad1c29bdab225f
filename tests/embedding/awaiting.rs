//! Async tors. Each future here must be `Send`.

use std::future::{pending, poll_fn};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use koru::koru;

fn run<T>(future: impl Future<Output = T> + Send) -> T {
    futures::executor::block_on(future)
}

/// Suspends once.
async fn later<T>(value: T) -> T {
    let mut is_due = false;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut is_due, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
    value
}

koru! {
    async tor pages<'t, T: Sync> { items: &'t [T], guard: Arc<()> }
    ! page &'t [T] -> bool
    ! ?note &str
    | done usize

    pages = { 0 }: mut count |> for(items.chunks(2))
    ! each chunk |> note(&later(count).await.to_string()) |> page(chunk)
        | true |> { count += 1 }
        | false => done count
    | done |> { drop(guard) } => done count

    async tor names { n: usize }
    ! name &str
    names = for(0..n) ! each i |> { later(format!("n{i}")).await }: text |> name(&text)

    tor ticks { n: usize }
    ! tick usize
    ticks = for(0..n) ! each i |> tick(i)

    async tor shouted { n: usize } -> String
    shouted = { String::new() }: mut text |> names(n).await
    ! name lent |> { text += &later(lent).await.to_uppercase() }
    -> text

    async tor relay { n: usize }
    ! got usize -> usize
    | sum usize
    relay = capture { n: 0[usize] }
    ! as acc |> ticks(n)
        ! tick t |> got(t): v |> captured { n: acc.n + v }
    | captured c => sum c.n

    async tor fetch { key: u8 }
    ! progress u8
    | found u8
    proc fetch {
        progress!(later(50).await);
        Outcome::Found(key)
    }
}

#[test]
fn arms_that_do_not_await_take_lent_payloads() {
    let mut seen = String::new();
    let count = run(async {
        koru! {
            pages(items: &[1, 2, 3], guard: Arc::new(())).await
            ! note n |> { seen += n }
            ! page p |> { seen += &format!("{p:?}") } -> true
            | done n -> later(n).await
        }
    });
    assert_eq!((count, &*seen), (2, "0[1, 2]1[3]"));
}

#[test]
fn arms_await_while_they_borrow_and_can_leave() {
    async fn total(items: &[&str], guard: Arc<()>) -> Result<u32, std::num::ParseIntError> {
        let mut sum = 0;
        koru! {
            pages(items, guard).await
            ! page p |> { sum += later(p[0]).await.parse::<u32>()? } -> sum < 100
            | done _ -> Ok(sum)
        }
    }
    let guard = Arc::new(());
    assert_eq!(run(total(&["1", "", "2"], guard.clone())), Ok(3));
    assert_eq!(run(total(&["100", "", "x"], guard.clone())), Ok(100));
    assert!(run(total(&["1", "", "x"], guard.clone())).is_err());
    assert_eq!(Arc::strong_count(&guard), 1);
}

#[test]
fn an_arm_awaits_on_a_lent_payload_of_its_own_block() {
    assert_eq!(run(shouted(2)), "N0N1");
}

#[test]
fn arms_of_a_tor_that_is_not_async_may_await() {
    let mut seen = Vec::new();
    let sum = run(async {
        koru! {
            ticks(n: 2) ! tick t |> { seen.push(later(t).await) }
            relay(n: 4).await
            ! got v -> later(v * 10).await
            | sum s -> s
        }
    });
    assert_eq!((seen, sum), (vec![0, 1], 60));
}

#[test]
fn a_handler_awaits_on_a_lent_payload() {
    struct Join<'o>(&'o mut String);

    #[koru::handler]
    impl names::Handler for Join<'_> {
        async fn name(&mut self, name: &str) {
            self.0.push_str(later(name).await);
        }
    }

    let mut text = String::new();
    run(names(3, &mut Join(&mut text)));
    assert_eq!(text, "n0n1n2");
}

#[test]
fn a_proc_awaits() {
    let mut seen = 0;
    let found = run(async {
        koru! { fetch(key: 7).await ! progress p |> { seen = later(p).await } | found k -> k }
    });
    assert_eq!((seen, found), (50, 7));
}

#[test]
fn dropping_the_future_drops_its_locals_and_runs_no_arm() {
    let (guard, mut ended) = (Arc::new(()), false);
    let mut future = Box::pin(async {
        koru! {
            pages(items: &[1], guard: guard.clone()).await
            ! page _ -> pending().await
            | done _ |> { ended = true }
        }
    });
    assert!((0..3).all(|_| future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending()));
    assert_eq!(Arc::strong_count(&guard), 2);
    drop(future);
    assert!(Arc::strong_count(&guard) == 1 && !ended);
}
