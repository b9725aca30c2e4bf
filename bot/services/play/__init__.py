"""The use cases behind /play."""
