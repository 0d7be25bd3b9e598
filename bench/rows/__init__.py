"""The measurements. Each is a function from `Options` to its figures."""
