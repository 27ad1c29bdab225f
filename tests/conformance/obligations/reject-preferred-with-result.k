// Only a tor that can be inserted can be preferred.
[!] tor refund { skates: i64<!rented> } -> i64
refund -> 5
