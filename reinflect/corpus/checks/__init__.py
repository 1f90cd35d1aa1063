"""What can be wrong in a task's data, or in a submission to it."""

from reinflect.corpus.checks.checking import check

__all__ = ["check"]
