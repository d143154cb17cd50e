"""Search by meaning, with a small ONNX embedding model."""
