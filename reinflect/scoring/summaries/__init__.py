"""The tables that an `Evaluation` counts from its judged items."""
