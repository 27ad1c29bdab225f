// A state variable on an output needs a parameter that binds it.
tor guess {} -> f64<U: _>
