"""The one decoder, and a trained network at work."""
