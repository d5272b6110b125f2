"""What makes training on a CPU faster: leaner adapters, and the allocator's settings."""
