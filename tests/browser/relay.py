"""A slow link on loopback: passes bytes to a local server late, in order, and counts them."""

import asyncio
import contextlib
import random
import threading
import time

KERNEL_SOCKET = b"/channels"


class Relay:
    def __init__(self, port):
        self.round_trip = self.jitter = 0.0
        """Each direction takes half of `round_trip`, give or take half of `jitter`, in seconds."""
        self.bytes = 0
        self.is_down = False
        self._port, self._stalled_until, self._writers = port, 0.0, {}
        self._random = random.Random(0)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        starting = asyncio.start_server(self._connect, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def stall(self, seconds):
        """Deliver nothing for a while."""
        self._stalled_until = time.monotonic() + seconds

    def drop(self):
        """Cut the kernel's socket, losing what is on its way, and refuse it while `is_down`."""
        self.is_down = True
        self._cut(lambda request: KERNEL_SOCKET in request)

    def close(self):
        async def shut():
            self._server.close()
            for task in (tasks := asyncio.all_tasks() - {asyncio.current_task()}):
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        self._cut(lambda _: True)
        asyncio.run_coroutine_threadsafe(shut(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _cut(self, is_chosen):
        for writer, request in list(self._writers.items()):
            if is_chosen(request):
                self._loop.call_soon_threadsafe(writer.transport.abort)

    async def _connect(self, from_browser, to_browser):
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(to_browser):
            request = await from_browser.readline()
            if self.is_down and KERNEL_SOCKET in request:
                return
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
            to_server.write(request)
            self._writers |= {to_browser: request, to_server: request}
            await asyncio.gather(
                self._pass(from_browser, to_server), self._pass(from_server, to_browser)
            )
            del self._writers[to_browser], self._writers[to_server]

    async def _pass(self, reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while parcel := await queue.get():
                due, data = parcel
                while (wait := max(due, self._stalled_until) - time.monotonic()) > 0:
                    await asyncio.sleep(min(wait, 0.05))  # A stall may be called off.
                if not writer.is_closing():
                    writer.write(data)
            writer.close()

        delivering = asyncio.create_task(deliver())
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 16):
                self.bytes += len(data)
                delay = (self.round_trip + self._random.uniform(-1, 1) * self.jitter) / 2
                queue.put_nowait((time.monotonic() + delay, data))
        queue.put_nowait(None)
        await delivering
