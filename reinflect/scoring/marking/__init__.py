"""From gold, train and predictions to a verdict on each item."""
