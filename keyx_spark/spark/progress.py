"""A progress bar on a terminal, or a line now and then in a log, with a time estimate."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator

from tqdm import tqdm

_BAR = "{desc} {percentage:3.0f}% |{bar}| {elapsed} so far, {remaining} to go"
_LINE = "{desc} {percentage:.0f}%: {elapsed} so far, {remaining} to go"
_SECONDS_BETWEEN_LINES = 5.0
_SHARE_BETWEEN_LINES = 0.05


@contextlib.contextmanager
def progress(title: str, total: int, done: Callable[[], int]) -> Iterator[None]:
    """While the block runs, show on standard error how much of `total` is `done()`."""
    stopped = threading.Event()
    show = _show_bar if sys.stderr.isatty() else _show_lines
    # A stage that Spark repeats counts twice.
    arguments = (title, total, lambda: min(done(), total), stopped)
    thread = threading.Thread(target=show, args=arguments, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _show_bar(title: str, total: int, done: Callable[[], int], stopped: threading.Event) -> None:
    options = {"smoothing": 0, "miniters": 0, "leave": False, "dynamic_ncols": True}
    with tqdm(desc=title, total=total, bar_format=_BAR, **options) as bar:
        while not stopped.wait(0.5):
            bar.update(done() - bar.n)


def _show_lines(title: str, total: int, done: Callable[[], int], stopped: threading.Event) -> None:
    start, shown = time.monotonic(), 0
    while not stopped.wait(_SECONDS_BETWEEN_LINES):
        if done() - shown > _SHARE_BETWEEN_LINES * total:
            shown, elapsed = done(), time.monotonic() - start
            line = tqdm.format_meter(shown, total, elapsed, prefix=title, bar_format=_LINE)
            print(line, file=sys.stderr, flush=True)
