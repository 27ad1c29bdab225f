import tests/embedding/flows/prices

pub tor order { count: i64 }
| priced { cents: i64 }
| refused string

order = if(count > 0)
| then |> tests/embedding/flows/prices:unit(): each => priced { cents: each * count }
| else => refused "nothing"
