"""The admins' page for the engine profile, which says what blocks the game has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dashboard import facts
from dashboard.decorators import SignedInRequest, form_on, page
from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import MAX_BYTES
from packs.documents.profiles import load_profile
from packs.engine.profile import Profile
from packs.packing.hashes import profile_hash
from registry.access.profiles import current_profile, install_profile
from registry.models import EngineProfile
from registry.policy import Action, require


@page
def profiles_page(request: SignedInRequest) -> HttpResponse:
    """Show the profile that is in force, and every profile that has been installed."""
    require(request.principal, Action.ADMINISTER)
    profile = current_profile()
    context = {
        "profile": profile,
        "hash": profile_hash(profile),
        "installed": EngineProfile.objects.defer("source").order_by("-id"),
    }
    return render(request, "dashboard/admin/profiles.html", context)


def _profile_facts(request: HttpRequest) -> list[str]:
    return facts.of_profile(current_profile())


@form_on(profiles_page, shows=_profile_facts)
def install(request: SignedInRequest) -> str:
    """Install the profile whose files were uploaded with the form."""
    require(request.principal, Action.ADMINISTER)
    uploaded = _read_uploaded_profile(request.FILES.getlist("files"))
    profile = install_profile(request.principal, uploaded.source)
    return f"The profile {profile.name} (API {profile.api}) is in force."


def _read_uploaded_profile(uploads: Sequence[UploadedFile]) -> Profile:
    """Read the uploaded files as a profile's folder, in the same way as `studio profile check`."""
    total_bytes = sum(upload.size or 0 for upload in uploads)
    if not uploads or total_bytes > MAX_BYTES:
        hint = f"Choose the JSON files of the profile's folder, at most {MAX_BYTES:,} bytes in all."
        raise Refusal(Finding(rule="bad-request", found="That is no profile", hint=hint))

    with TemporaryDirectory() as folder:
        # An uploaded name may not suit this file system, so the files are numbered in the order of their names.
        uploaded_names = {}
        for number, upload in enumerate(sorted(uploads, key=str)):
            file = Path(folder, f"{number:03}.json")
            file.write_bytes(upload.read())
            uploaded_names[str(file)] = upload.name
        try:
            return load_profile(Path(folder))
        except Refusal as refusal:
            findings = []
            for finding in refusal.findings:
                findings.append(replace(finding, file=uploaded_names.get(finding.file or "")))
            raise Refusal(*findings) from None
