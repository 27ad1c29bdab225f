mod library {
    koru::koru! {
        pub async tor lines { text: &str }
        ! line &str
        lines = for(text.lines()) ! each l |> line(l)

        pub tor words { text: &str }
        ! word usize
        words = for(text.split(' ')) ! each w |> word(w.len())
    }
}

async fn send<T>(_: T) {}

async fn missing() {
    koru::koru! { library::lines(text: "") ! line _ |> _ }
}

async fn lent() {
    koru::koru! { library::lines(text: "").await ! line l |> { send(l).await } }
}

async fn not_async() {
    koru::koru! { library::words(text: "") ! word n |> { send(n).await } }
}

koru::koru! {
    tor ping {}
    ping = { send(0).await }

    async tor countdown { n: u32 }
    countdown = if(n > 0) | then |> countdown(n: n - 1).await |> { send(n).await }
}

fn main() {}
