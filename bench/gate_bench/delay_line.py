"""Relays TCP on loopback, and makes every byte late, as a distant server's would be.

    python delay_line.py PORT UPSTREAM_PORT SECONDS_EACH_WAY

It parses nothing and runs as a process of its own, so that it is not what a benchmark measures.
"""

import asyncio
import sys
from contextlib import suppress


async def relay(source: asyncio.StreamReader, sink: asyncio.StreamWriter, delay: float) -> None:
    """Copies one direction of a connection. Delays overlap, and do not add up."""
    loop = asyncio.get_running_loop()

    def deliver(late: bytes) -> None:
        if not sink.is_closing():
            sink.write(late)

    with suppress(OSError):
        while data := await source.read(1 << 18):
            loop.call_later(delay, deliver, data)
    await asyncio.sleep(delay)
    sink.close()


async def serve(port: int, upstream_port: int, delay: float) -> None:
    """Runs until the process is ended."""

    async def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # TCP's own handshake takes a round trip too.
        await asyncio.sleep(2 * delay)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", upstream_port)
        await asyncio.gather(relay(reader, far_writer, delay), relay(far_reader, writer, delay))

    server = await asyncio.start_server(accept, "127.0.0.1", port, backlog=512)
    print("listening", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])))
