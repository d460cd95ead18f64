"""The table of the patches between packs. A list's patches are in `Channel.patches`."""

from django.db import models

from packs.wire.patch_refs import PackPatchRef
from packs.wire.paths import hash_in_path
from registry.models.content import Revision
from registry.models.published import CdnFile
from registry.models.release import Offer


class PackPatch(models.Model):
    """A patch that an offer names, to its own pack or to one of its pins."""

    offer = models.ForeignKey(Offer, on_delete=models.CASCADE, related_name="patches")
    base = models.ForeignKey(Revision, on_delete=models.PROTECT, related_name="+")
    result = models.ForeignKey(Revision, on_delete=models.PROTECT, related_name="+")
    platform = models.TextField()
    # The row outlives a deleted file, because a kill must still purge that path from caches.
    file = models.ForeignKey(CdnFile, on_delete=models.DO_NOTHING, db_constraint=False, related_name="+")
    # The patch, and the new files that it does not build.
    download_bytes = models.PositiveIntegerField()
    # Whether its upload has ended. Until then no list names it, and only the patch job may delete it.
    ready = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "pack patches"

    def __str__(self) -> str:
        return f"{self.base} to {self.result}"

    @property
    def ref(self) -> PackPatchRef:
        """Return the reference by which a list names this patch."""
        return PackPatchRef(
            hash=hash_in_path(self.file.path) or "",
            size=self.file.size,
            base=self.base.hash,
            platform=self.platform,
            bytes=self.download_bytes,
        )
