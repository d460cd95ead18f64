"""The CDN as a bucket of S3, or of a store like it that honours conditional writes, such as R2."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from packs.wire.paths import serving
from registry.aws import QUICK
from registry.storage.interface import Entry, StorageError, Stored, SwapLost

# Stores other than S3 refuse the checksums that boto3 would add to every request.
_COMPATIBLE = Config(
    request_checksum_calculation="when_required", response_checksum_validation="when_required"
)
# R2 takes one write a second to a key.
_PAUSE_SECONDS = 1.1
_MAX_PAUSES = 3


class S3Storage:
    """The credentials must allow listing the bucket: without that, S3 answers 403 for a missing key."""

    def __init__(self, bucket: str, prefix: str, **connection: Any) -> None:
        self.bucket = bucket
        self.prefix = prefix
        self._client = boto3.Session().client("s3", config=QUICK.merge(_COMPATIBLE), **connection)
        self._client.meta.events.register_first("needs-retry.s3", _pause_if_told_to)  # type: ignore[arg-type]

    def read(self, path: str) -> Stored | None:
        with _as_storage_error(path, unless=(404,)):
            found = self._client.get_object(Bucket=self.bucket, Key=self.prefix + path)
            return Stored(found["Body"].read(), found["ETag"])
        return None

    def exists(self, path: str) -> bool:
        with _as_storage_error(path, unless=(404,)):
            self._client.head_object(Bucket=self.bucket, Key=self.prefix + path)
            return True
        return False

    def put(self, path: str, data: bytes) -> None:
        with _as_storage_error(path):
            self._write(path, data)

    def swap(self, path: str, data: bytes, *, version: str | None) -> None:
        # MinIO lets If-Match pass on a missing key, and the head would then lead into an emptied bucket.
        if version and not self.exists(path):
            raise SwapLost(f"{path} has gone since it was read")
        with _as_storage_error(path, unless=(404, 409, 412)):
            self._write(path, data, **({"IfMatch": version} if version else {"IfNoneMatch": "*"}))
            return
        # A retry after a time-out fails its condition by meeting the first try's write.
        now = self.read(path)
        if now is None or now.data != data:
            raise SwapLost(f"{path} changed since it was read")

    def ignores_conditions(self, path: str, data: bytes) -> bool:
        for condition in ({"IfMatch": f'"{"0" * 32}"'}, {"IfNoneMatch": "*"}):
            with _as_storage_error(path, unless=(412,)):
                self._write(path, data, **condition)
                return True
        return False

    def delete(self, path: str) -> None:
        with _as_storage_error(path, unless=(404,)):
            self._client.delete_object(Bucket=self.bucket, Key=self.prefix + path)

    def entries(self, folder: str) -> Iterator[Entry]:
        with _as_storage_error(folder):
            pages = self._client.get_paginator("list_objects_v2")
            for page in pages.paginate(Bucket=self.bucket, Prefix=f"{self.prefix}{folder}/"):
                for each in page.get("Contents", ()):
                    yield Entry(each["Key"].removeprefix(self.prefix), each["Size"], each["LastModified"])

    def _write(self, path: str, data: bytes, **condition: Any) -> None:
        how = serving(path)
        if how is None:
            raise ValueError(f"{path} is not a path of the CDN")
        self._client.put_object(
            Bucket=self.bucket,
            Key=self.prefix + path,
            Body=data,
            ContentType=how.content_type,
            CacheControl=how.cache_control,
            **condition,
        )


def _pause_if_told_to(response: Any, attempts: int, **_: Any) -> float | None:
    """boto3 retries time-outs and 5xx by itself, but neither a race (409) nor R2's rate limit (429)."""
    told = response is not None and response[0].status_code in (409, 429)
    return _PAUSE_SECONDS if told and attempts <= _MAX_PAUSES else None


@contextmanager
def _as_storage_error(path: str, *, unless: tuple[int, ...] = ()) -> Iterator[None]:
    """Those statuses end the block quietly. A missing bucket is a 404 too, but never a missing file."""
    try:
        yield
    except ClientError as error:
        status, code = (
            error.response["ResponseMetadata"]["HTTPStatusCode"],
            error.response["Error"].get("Code"),
        )
        if status not in unless or code == "NoSuchBucket":
            advice = " The credentials need to list, read, write and delete." if status == 403 else ""
            raise StorageError(f"{path}: {error}.{advice}") from error
    except BotoCoreError as error:
        raise StorageError(f"{path}: {error}") from error
