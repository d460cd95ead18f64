"""Defines the errors for a protocol file that is refused."""


class WireError(Exception):
    """A file must not be used. The message says what is wrong with it."""


class Malformed(WireError):
    """The file is not the JSON that its kind of file must be."""


class UnknownFormat(WireError):
    """This code does not read the file's `format`."""


class BadSignature(WireError):
    """Too few trusted keys have signed the file."""


class Mismatch(WireError):
    """The file may be valid, but it is not the file that was asked for."""


class BadAudience(ValueError):
    """A person gave a platform, region, app version or tag that cannot be used. The message says what to write."""

    @property
    def found(self) -> str:
        """Return the message's first sentence, which names the wrong value."""
        return str(self).partition(". ")[0]

    @property
    def hint(self) -> str:
        """Return the rest of the message, which says how to mend it."""
        return str(self).partition(". ")[2]
