"""What a screen shows and says, with no Flask and no gevent."""
