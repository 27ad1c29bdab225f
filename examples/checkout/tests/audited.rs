//! The audit tap on `settle` sends each payment and each refusal to `tracing`.
#![cfg(feature = "audit")]

use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};

use koru_example_checkout::{Cart, Database, PayError, Provider, Shop};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

#[derive(Default)]
struct Ledger(Mutex<Vec<String>>);

impl Subscriber for Ledger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "audit"
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = event.metadata().level().to_string();
        event.record(&mut |field: &Field, value: &dyn Debug| write!(line, " {field}={value:?}").unwrap());
        self.0.lock().unwrap().push(line);
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[tokio::test]
async fn each_settlement_is_audited_once() {
    let cart = |id, cents| (id, Cart { id, idempotency_key: format!("k{id}"), prices: vec![cents] });
    let db = Database(Mutex::new([cart(1, 750), cart(2, 9000)].into()));
    let shop = Shop { db, psp: Provider { limit: 1000, outages: Mutex::new([PayError::Timeout].into()) } };
    let ledger = Arc::new(Ledger::default());
    let _listening = tracing::subscriber::set_default(ledger.clone());
    for (cart, is_paid) in [(1, true), (2, false), (3, false)] {
        assert_eq!(shop.checkout(cart).await.is_ok(), is_paid);
    }
    assert_eq!(
        *ledger.0.lock().unwrap(),
        ["INFO message=paid id=\"pay-k1\"", "WARN message=declined why=over the limit"]
    );
}
