"""The networks. Each declares its settings, its input layout and its hidden matrices."""
