"""What makes a CPU faster: other kernels for the same arithmetic, and the allocator's settings."""
