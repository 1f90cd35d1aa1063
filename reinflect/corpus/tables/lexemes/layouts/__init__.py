"""Finding where a table has its lemmas, its forms and the names of their cells."""
