"""What a report says: its tables, its charts and its sentences, each made from an `Evaluation`."""
