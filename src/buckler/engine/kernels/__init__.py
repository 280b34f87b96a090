"""What kernels are made of: typed tables, a hash index, vectors, and compiling with numba."""
