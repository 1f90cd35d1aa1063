"""Tables in other notations, a module for each."""
