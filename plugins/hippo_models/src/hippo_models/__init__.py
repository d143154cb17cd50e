"""Model backends for hippo that work with any model."""
