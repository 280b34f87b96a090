"""The players' pages: the link that watches a fight, and each seat's own."""
