"""Changes to a table, and how each kind of file takes them."""
