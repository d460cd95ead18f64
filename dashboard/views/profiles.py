"""For admins: the engine profile, which says what blocks the game has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import render

from dashboard.decorators import Visit, form_on, page
from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import MAX_BYTES
from packs.documents.profiles import load_profile
from packs.engine.profile import Profile
from packs.packing.hashes import profile_hash
from registry.access.profiles import current_profile, install_profile
from registry.models import EngineProfile
from registry.policy import Action, require


@page
def profiles(request: Visit) -> HttpResponse:
    require(request.principal, Action.ADMINISTER)
    profile = current_profile()
    context = {
        "profile": profile,
        "hash": profile_hash(profile),
        "installed": EngineProfile.objects.defer("source").order_by("-id"),
    }
    return render(request, "dashboard/admin/profiles.html", context)


@form_on(profiles)
def install(request: Visit) -> str:
    require(request.principal, Action.ADMINISTER)
    profile = install_profile(request.principal, _profile_in(request.FILES.getlist("files")).source)
    return f"The profile {profile.name} (API {profile.api}) is in force."


def _profile_in(uploads: Sequence[UploadedFile]) -> Profile:
    """The files are read as a folder, just as `studio profile check` reads them."""
    if not uploads or sum(upload.size or 0 for upload in uploads) > MAX_BYTES:
        hint = f"Choose the JSON files of the profile's folder, at most {MAX_BYTES:,} bytes in all."
        raise Refusal(Finding(rule="bad-request", found="That is no profile", hint=hint))
    # Numbered in the order of their names, since a name from outside may not suit this file system.
    by_name = {f"{index:03}.json": upload for index, upload in enumerate(sorted(uploads, key=str))}
    with TemporaryDirectory() as folder:
        for name, upload in by_name.items():
            Path(folder, name).write_bytes(upload.read())
        try:
            return load_profile(Path(folder))
        except Refusal as refusal:
            names = {str(Path(folder, name)): upload.name for name, upload in by_name.items()}
            raise Refusal(
                *(replace(each, file=names.get(each.file or "")) for each in refusal.findings)
            ) from None
