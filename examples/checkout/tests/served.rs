//! The shop behind a real server on loopback.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};

use koru_example_checkout::{Cart, Database, PayError, Provider, Shop, router};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

fn shop(timeouts: usize) -> Arc<Shop> {
    let cart = |id, prices| (id, Cart { id, idempotency_key: format!("k{id}"), prices });
    let db = Database(Mutex::new([cart(1, vec![300, 450]), cart(2, vec![9000])].into()));
    let outages = Mutex::new((0..timeouts).map(|_| PayError::Timeout).collect());
    Arc::new(Shop { db, psp: Provider { limit: 1000, outages } })
}

async fn serve(shop: Arc<Shop>) -> SocketAddr {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router(shop)).into_future());
    address
}

/// The status and the body.
async fn post(address: SocketAddr, cart: u32) -> String {
    let (mut stream, mut reply) = (TcpStream::connect(address).await.unwrap(), String::new());
    let request = format!("POST /carts/{cart}/checkout HTTP/1.1\r\nhost: shop\r\nconnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    stream.read_to_string(&mut reply).await.unwrap();
    format!("{} {}", reply.split(' ').nth(1).unwrap(), reply.split_once("\r\n\r\n").unwrap().1)
}

#[tokio::test(flavor = "multi_thread")]
async fn each_outcome_has_its_status() {
    let address = serve(shop(2)).await;
    assert_eq!(post(address, 1).await, "200 receipt pay-k1 for 750 cents");
    assert_eq!(post(address, 1).await, "404 no such cart");
    assert_eq!(post(address, 2).await, "402 over the limit");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_third_timeout_is_the_last() {
    let shop = shop(4);
    assert_eq!(post(serve(shop.clone()).await, 1).await, "503 try again later");
    assert_eq!(shop.psp.outages.lock().unwrap().len(), 1);
    assert_eq!(tokio::spawn(async move { shop.checkout(1).await }).await.unwrap().unwrap().cents, 750);
}
