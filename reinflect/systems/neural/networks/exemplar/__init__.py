"""Our own network, and how it sizes itself."""
