"""Every request of the socket protocol, byte for byte, to a server that this program starts."""

import re
import signal
import socket
import struct
import subprocess
from pathlib import Path

FLAGS = (
    "--port 0 --drr-folder layouts/drr --seed 3 --calibration-unit mm --frame-rate 100 --relink trial"
    " --backend cpu --device 0 --threads 2 --reduction portable --profile"
)
ROWS, SIX = (1, 1, 1, 0, 0, 0), (0, 1, 0, 1, 1, 0)  # matrix, rows, commas, cm, radians, interpolate


def talk(connection):
    replies = connection.makefile("rb")

    def receive(layout):
        return struct.unpack("<" + layout, replies.read(struct.calcsize("<" + layout)))

    def ask(opcode, layout="", *values, path="", reply="", fails=False):
        ending = str(Path(path).resolve()).encode() if path else b""
        connection.sendall(struct.pack("<B" + layout, opcode, *values) + ending)
        assert receive("B") == (0 if fails else opcode,), f"opcode {opcode}"
        return receive(reply)

    def close(first, second):
        return all(abs(one - other) < 1e-3 for one, other in zip(first, second, strict=True))

    ask(0)
    assert ask(16, reply="i") == (2,)
    assert ask(14, reply="i") == (2,)
    ask(1, path="trial/trial.cfg")
    assert ask(15, reply="i") == (4,)
    ask(2, "7i", -1, *ROWS, path="trial/truth.tra")
    ask(3, "7i", -1, *SIX, path="numbers/six.tra")
    ask(3, "7i", 1, *ROWS, path="numbers/tibia.tra")
    ask(4, "i", -1, path="trial/edges.vie")
    ask(9, "d", 0.01)
    ask(17, "2i", 0, 1)
    ask(5, "i", 1)

    pose = ask(6, "2i", 1, 1, reply="6d")
    Path("numbers/pose.tra").write_text(",".join(map(str, pose)) + "\n")
    assert ask(6, "2i", -1, -1, reply="6d") == pose
    beside = (pose[0] + 3, *pose[1:])
    ask(7, "2i6d", 1, 1, *beside)
    assert close(ask(6, "2i", 1, 1, reply="6d"), beside)
    ask(7, "2i6d", 1, 1, *pose)

    count, *costs = ask(8, "i6d", 1, *pose, reply="B2d")
    assert count == 2 and sum(costs) < sum(ask(8, "i6d", 1, *beside, reply="B2d")[1:])
    assert ask(8, "i6d", 1, 0, 0, 5000, 0, 0, 0, reply="B2d") == (2, 9999, 9999)
    width, height = ask(10, "2i6d", 1, 0, *pose, reply="2i")
    assert all(any(receive(f"{width * height}B")) for _ in ["radiograph", "DRR", "mask"])

    for bone, method in [(0, 0), (1, 1)]:
        ask(11, "4i2d5i", bone, 1, 1, 2, -0.3, 0.3, 2, 1, method, 0, 0)
    ask(3, "7i", -1, *ROWS, path="poses/optimised.tra")
    ask(12)

    ask(99, fails=True)
    ask(5, "i", 4, fails=True)
    ask(1, path="absent.cfg", fails=True)
    assert ask(15, reply="i") == (4,)
    connection.sendall(bytes([13]))
    assert replies.read() == b""


command = ["bonetrack", "serve", "trial/trial.cfg", *FLAGS.split()]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    try:
        address = next(filter(None, (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stderr)))
        with socket.create_connection(("127.0.0.1", int(address[1])), timeout=300) as connection:
            talk(connection)
    finally:
        server.send_signal(signal.SIGINT)
        print(server.stderr.read())
assert server.returncode == 0
