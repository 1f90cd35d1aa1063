"""Tables as linguists keep them: read as lexemes and their cells, and written back with gaps filled."""
