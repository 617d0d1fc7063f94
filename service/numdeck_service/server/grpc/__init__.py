"""The gRPC port: the RPCs, health and reflection."""
