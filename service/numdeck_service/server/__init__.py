"""gRPC and REST in one process, and the workers that multiply it."""
