"""The registry's tables. Django finds models by importing this module, so each one is listed here."""

from registry.models.access import Author, AuthorKey, EngineProfile, Namespace, Person, Token
from registry.models.audit import Event
from registry.models.content import Blob, Grant, Item, Preview, Revision, Submission
from registry.models.health import Reporter, Sender, SenderLoads, Tally
from registry.models.keys import Root
from registry.models.notice import Notice
from registry.models.patch import PackPatch
from registry.models.published import CdnFile, Channel, Head, ListVersion, Page, Recovery, Slot
from registry.models.release import (
    Approval,
    Controls,
    ExtensionApproval,
    Kill,
    Member,
    Offer,
    Release,
    Step,
    Uptime,
)
from registry.models.sent_form import SentForm
from registry.models.usage import Usage

__all__ = [
    "Approval", "Author", "AuthorKey", "Blob", "CdnFile", "Channel", "Controls", "EngineProfile", "Event",
    "ExtensionApproval", "Grant", "Head", "Item", "Kill", "ListVersion", "Member", "Namespace", "Notice", "Offer",
    "PackPatch", "Page", "Person", "Preview", "Recovery", "Release", "Reporter", "Revision", "Root", "Sender",
    "SenderLoads", "SentForm", "Slot", "Step", "Submission", "Tally", "Token", "Uptime", "Usage",
]  # fmt: skip
