"""Stands for all the stages between `pop` and `push`: each task becomes an empty page at once."""

import os
import sys

while chunk := os.read(0, 1 << 20):
    while not chunk.endswith(b"\n"):
        chunk += os.read(0, 1 << 20) or b"\n"
    sys.stdout.buffer.write(chunk.replace(b"}\n", b',"status":200,"pace":{"delay":0,"per_host":16}}\n'))
    sys.stdout.buffer.flush()
