"""Taps that collide, repeat or come from an old screen."""


def test_a_tap_reaches_the_log_and_the_stream_of_another_phone(table):
    north, east, _ = table.phones
    stream = east.listen()
    north.press(north.open(), "Dagon")
    assert "North played Dagon." in stream.read()[0]["html"]
    assert "North played Dagon. 1 · logged by North" in east.open("/log").words
