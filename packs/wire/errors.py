"""The ways in which a file of the protocol is refused."""


class WireError(Exception):
    """A file must not be used. The message says what is wrong with it."""


class Malformed(WireError):
    """It is not the JSON that its kind of file calls for."""


class UnknownFormat(WireError):
    """Its `format` is one that this code does not read."""


class BadSignature(WireError):
    """Too few of the keys that count for it have signed it."""


class Mismatch(WireError):
    """It may be sound in itself, but it is not the file that was asked for."""
