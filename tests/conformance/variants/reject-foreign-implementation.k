// skip: macro (imports a file)
import parts/web

parts/web:serve = _
parts/web:banner -> "one"
parts/web:banner -> "two"
