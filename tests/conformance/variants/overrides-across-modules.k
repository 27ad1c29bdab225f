// The declaring module's own calls run the override.
// skip: macro (imports a file)
import parts/web

parts/web:route = if(path == "/")
| then -> "home"
| else |> parts/web:route.default(path): r -> r ++ "!"

app/parts/web:banner -> "shop"

parts/web:serve(path: "/") |> parts/web:serve(path: "/x")
