import ctypes
import os
import struct


class Watch:
    """Counts how often one file is opened to be read."""

    OPEN, CLOSE_NOWRITE = 0x20, 0x10

    def __init__(self, file):
        libc = ctypes.CDLL(None)
        self.queue = libc.inotify_init1(os.O_NONBLOCK)
        # Like events in a row are joined, so the openings are watched too.
        assert libc.inotify_add_watch(self.queue, bytes(file), self.OPEN | self.CLOSE_NOWRITE) >= 0
        self.count = 0

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        os.close(self.queue)

    def opens(self):
        try:
            events = struct.iter_unpack("iIII", os.read(self.queue, 1 << 16))
            self.count += sum(mask == self.CLOSE_NOWRITE for _, mask, _, _ in events)
        except BlockingIOError:
            pass
        return self.count
