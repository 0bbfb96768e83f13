"""Long calls run on a thread of their own, so that the caller's can see Ctrl-C and show progress."""

import inspect
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from . import _core
from ._errors import InputWarning

Result = TypeVar("Result")
Progress = Callable[[int, int], object]

POLL_SECONDS = 0.05


def call(
    work: Callable[[_core.Mailbox], Result],
    worker: ThreadPoolExecutor | None = None,
    progress: Progress | None = None,
    interrupted: Callable[[Result], KeyboardInterrupt] | None = None,
) -> Result:
    """Any exception meanwhile stops the work. `interrupted` makes Ctrl-C's from what was finished."""
    mailbox = _core.Mailbox()
    future = (worker or ThreadPoolExecutor(1)).submit(work, mailbox)
    try:
        relay(future, mailbox, progress)
    except BaseException as failure:
        mailbox.stop()
        wait([future])
        if interrupted and isinstance(failure, KeyboardInterrupt) and future.exception() is None:
            stop = interrupted(future.result())
            warn(mailbox)
            raise stop from None
        raise
    return future.result()


def warn(mailbox: _core.Mailbox) -> None:
    """Gives the warnings at the line of the user's own code."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in mailbox.take_warnings():
        warnings.warn(message, InputWarning, stacklevel=level)


def relay(future: Future[Result], mailbox: _core.Mailbox, progress: Progress | None) -> None:
    shown = (0, 0)
    finished = False
    while not finished:
        finished = bool(wait([future], POLL_SECONDS).done)
        warn(mailbox)
        latest = mailbox.progress()
        if progress and latest != shown:
            shown = latest
            progress(*latest)
