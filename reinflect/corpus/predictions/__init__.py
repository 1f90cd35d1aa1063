"""What systems write: finding their files, and reading them in the role of predictions."""
