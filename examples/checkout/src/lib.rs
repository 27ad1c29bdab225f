//! An async checkout behind axum. `settle` owns the policy of retrying, and its caller does the charging.

mod backends;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::post;
use koru::koru;
use tokio::time::sleep;

pub use backends::{Cart, CartId, Charge, Database, Offline, PayError, Provider, Receipt};

const BACKOFF: Duration = Duration::from_millis(2);

koru! {
    /// Asks for a charge up to three times.
    pub(crate) async tor settle { cents: u64 }
    ! charge { cents: u64, attempt: u32 } -> Result<Charge, PayError>
    | paid Receipt
    | declined String
    | failed PayError

    settle = #retry charge(cents, attempt: 1)
    | ok Charge::Paid(r) => paid r
    | ok Charge::Declined { reason } => declined reason
    | err PayError::Timeout when retry.attempt < 3
        |> { sleep(BACKOFF * retry.attempt).await }
        |> @retry(attempt: retry.attempt + 1)
    | err e => failed e

    #[cfg(feature = "audit")]
    settle -> *
    | paid r |> tracing::info!(target: "audit", id = r.id, "paid")
    | declined why |> tracing::warn!(target: "audit", %why, "declined")
}

/// Why a checkout did not go through.
#[derive(Debug, PartialEq)]
pub enum ApiError {
    /// No open cart has that number.
    NoCart,
    /// The provider said no.
    Declined(String),
    /// The provider or the database did not answer.
    Unavailable,
}

impl From<PayError> for ApiError {
    fn from(_: PayError) -> Self {
        ApiError::Unavailable
    }
}

impl From<Offline> for ApiError {
    fn from(_: Offline) -> Self {
        ApiError::Unavailable
    }
}

/// All that a request needs.
pub struct Shop {
    /// The open carts.
    pub db: Database,
    /// Who takes the money.
    pub psp: Provider,
}

impl Shop {
    /// Charges for a cart, and closes it.
    ///
    /// # Errors
    /// If it was not paid for.
    pub async fn checkout(&self, id: CartId) -> Result<Receipt, ApiError> {
        koru! {
            { self.db.cart(id).await? }
            | none -> Err(ApiError::NoCart)
            | some cart |> settle(cents: cart.total()).await
                ! charge c -> self.psp.charge(&cart.idempotency_key, c.cents).await
                | paid r |> { self.db.close(cart, &r).await? } -> Ok(r)
                | declined why -> Err(ApiError::Declined(why))
                | failed e -> Err(e.into())
        }
    }
}

/// Serves `POST /carts/{id}/checkout`.
pub fn router(shop: Arc<Shop>) -> Router {
    let checkout = |State(shop): State<Arc<Shop>>, Path(id): Path<CartId>| async move {
        match shop.checkout(id).await {
            Ok(receipt) => (StatusCode::OK, format!("receipt {} for {} cents", receipt.id, receipt.cents)),
            Err(ApiError::NoCart) => (StatusCode::NOT_FOUND, "no such cart".into()),
            Err(ApiError::Declined(why)) => (StatusCode::PAYMENT_REQUIRED, why),
            Err(ApiError::Unavailable) => (StatusCode::SERVICE_UNAVAILABLE, "try again later".into()),
        }
    };
    Router::new().route("/carts/{id}/checkout", post(checkout)).with_state(shop)
}
