"""The shared tasks: their layouts, phases and downloads."""
