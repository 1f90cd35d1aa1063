"""The pre-trained network that `exemplar` starts from. CARD.md describes it."""
