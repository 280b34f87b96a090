"""Long work in other processes: the one pool of workers, and the queue that waits for it."""
