"""Reading what a person typed, and writing without loss."""
