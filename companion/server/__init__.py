"""gevent, live streams and network addresses: all that a phone alone does not need."""
