"""Long work in other processes: the pool of workers, the table's queue, and its studies."""
