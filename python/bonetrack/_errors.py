from collections.abc import Sequence


class InputError(ValueError):
    """A fault in a file or an argument. The message says how to mend it."""

    __module__ = "bonetrack"


class ConflictError(InputError):
    """Another program has saved other changes to the same things. `conflicts` says to which."""

    __module__ = "bonetrack"

    def __init__(self, message: str, conflicts: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.conflicts = list(conflicts)


class DeviceError(RuntimeError):
    """A back end or a device is absent or has failed."""

    __module__ = "bonetrack"


class InputWarning(UserWarning):
    """Something in the input is odd, and the work went on."""

    __module__ = "bonetrack"
