//! In-memory stand-ins for a database and a payment provider. Each call suspends, as a real one would.

use std::collections::{HashMap, VecDeque};
use std::sync::Mutex;

use tokio::task::yield_now;

/// The number of a cart.
pub type CartId = u32;

/// What a customer is about to buy.
#[derive(Clone)]
pub struct Cart {
    /// Its number.
    pub id: CartId,
    /// Lets the provider tell a retry from a second purchase.
    pub idempotency_key: String,
    /// In cents.
    pub prices: Vec<u64>,
}

impl Cart {
    pub(crate) fn total(&self) -> u64 {
        self.prices.iter().sum()
    }
}

/// Proof of a payment.
#[derive(Debug, PartialEq)]
pub struct Receipt {
    /// The provider's name for the payment.
    pub id: String,
    /// What was taken.
    pub cents: u64,
}

/// What the provider answers.
pub enum Charge {
    /// The money was taken.
    Paid(Receipt),
    /// It was not.
    Declined {
        /// For the customer.
        reason: String,
    },
}

/// The provider gave no answer.
pub enum PayError {
    /// It may on another try.
    Timeout,
    /// It will not.
    Closed,
}

/// The database gave no answer.
pub struct Offline;

/// The open carts.
pub struct Database(pub Mutex<HashMap<CartId, Cart>>);

impl Database {
    pub(crate) async fn cart(&self, id: CartId) -> Result<Option<Cart>, Offline> {
        yield_now().await;
        Ok(self.0.lock().map_err(|_| Offline)?.get(&id).cloned())
    }

    pub(crate) async fn close(&self, cart: Cart, _: &Receipt) -> Result<(), Offline> {
        yield_now().await;
        self.0.lock().map_err(|_| Offline)?.remove(&cart.id);
        Ok(())
    }
}

/// Takes up to `limit` cents at a time, once it has failed in each of the ways in `outages`.
pub struct Provider {
    /// The largest charge.
    pub limit: u64,
    /// The next failures.
    pub outages: Mutex<VecDeque<PayError>>,
}

impl Provider {
    pub(crate) async fn charge(&self, key: &str, cents: u64) -> Result<Charge, PayError> {
        yield_now().await;
        match self.outages.lock().map_err(|_| PayError::Closed)?.pop_front() {
            Some(outage) => Err(outage),
            None if cents > self.limit => Ok(Charge::Declined { reason: "over the limit".into() }),
            None => Ok(Charge::Paid(Receipt { id: format!("pay-{key}"), cents })),
        }
    }
}
