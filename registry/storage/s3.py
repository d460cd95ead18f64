"""The CDN's files in a bucket of S3, or of a similar store that honours conditional writes, such as R2."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from packs.wire.paths import find_serving_headers
from registry.aws import SHORT_TIMEOUTS
from registry.storage.interface import FolderEntry, StorageError, StoredFile, SwapLost

# Stores other than S3 refuse the checksums that boto3 would add to every request.
_NO_EXTRA_CHECKSUMS = Config(
    request_checksum_calculation="when_required", response_checksum_validation="when_required"
)
# R2 takes one write a second to each key.
_PAUSE_SECONDS = 1.1
_MAX_PAUSES = 3
# The answers to a conditional write whose file has gone, is being written by someone else, or has changed.
_SWAP_REFUSALS = (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT, HTTPStatus.PRECONDITION_FAILED)
# An ETag that no file has.
_WRONG_ETAG = '"00000000000000000000000000000000"'


class S3Storage:
    """A `Storage` in a bucket. A file's version is its ETag.

    The credentials must allow listing the bucket. Without that, S3 answers 403 for a missing file.
    """

    def __init__(self, bucket: str, prefix: str, **connection: Any) -> None:
        self.bucket = bucket
        self.prefix = prefix
        self._client = boto3.Session().client(
            "s3", config=SHORT_TIMEOUTS.merge(_NO_EXTRA_CHECKSUMS), **connection
        )
        self._client.meta.events.register_first("needs-retry.s3", _pause_before_retry)  # type: ignore[arg-type]

    def read(self, path: str) -> StoredFile | None:
        """Return the file's content and version, or None if there is no such file."""
        with _as_storage_error(path, ignore=(HTTPStatus.NOT_FOUND,)):
            response = self._client.get_object(Bucket=self.bucket, Key=self.prefix + path)
            return StoredFile(response["Body"].read(), response["ETag"])
        return None

    def exists(self, path: str) -> bool:
        with _as_storage_error(path, ignore=(HTTPStatus.NOT_FOUND,)):
            self._client.head_object(Bucket=self.bucket, Key=self.prefix + path)
            return True
        return False

    def put(self, path: str, data: bytes) -> None:
        """Write an immutable file, with no condition."""
        with _as_storage_error(path):
            self._put_object(path, data)

    def swap(self, path: str, data: bytes, *, version: str | None) -> None:
        """Replace the file if it still has this version, or raise `SwapLost`. None means that it must not exist."""
        condition = {"IfNoneMatch": "*"}
        if version:
            # MinIO lets If-Match pass on a missing file. The head would then lead into an emptied bucket.
            if not self.exists(path):
                raise SwapLost(f"{path} has gone since it was read")
            condition = {"IfMatch": version}
        with _as_storage_error(path, ignore=_SWAP_REFUSALS):
            self._put_object(path, data, **condition)
            return
        # The write was refused. It may have been a retry after a time-out, whose first try had succeeded.
        current = self.read(path)
        if current is None or current.data != data:
            raise SwapLost(f"{path} changed since it was read")

    def ignores_conditions(self, path: str, data: bytes) -> bool:
        """Write the file's own content with each false condition, and return whether the store accepts one."""
        for false_condition in ({"IfMatch": _WRONG_ETAG}, {"IfNoneMatch": "*"}):
            with _as_storage_error(path, ignore=(HTTPStatus.PRECONDITION_FAILED,)):
                self._put_object(path, data, **false_condition)
                return True
        return False

    def delete(self, path: str) -> None:
        """Delete the file if it exists."""
        with _as_storage_error(path, ignore=(HTTPStatus.NOT_FOUND,)):
            self._client.delete_object(Bucket=self.bucket, Key=self.prefix + path)

    def entries(self, folder: str) -> Iterator[FolderEntry]:
        """Yield the files in one of the CDN's folders."""
        with _as_storage_error(folder):
            paginator = self._client.get_paginator("list_objects_v2")
            for page in paginator.paginate(Bucket=self.bucket, Prefix=f"{self.prefix}{folder}/"):
                for listing in page.get("Contents", ()):
                    path = listing["Key"].removeprefix(self.prefix)
                    yield FolderEntry(path, listing["Size"], listing["LastModified"])

    def _put_object(self, path: str, data: bytes, **condition: Any) -> None:
        """Write a file with the content type and the cache header that the protocol sets for its path."""
        headers = find_serving_headers(path)
        if headers is None:
            raise ValueError(f"{path} is not a path of the CDN")
        self._client.put_object(
            Bucket=self.bucket,
            Key=self.prefix + path,
            Body=data,
            ContentType=headers.content_type,
            CacheControl=headers.cache_control,
            **condition,
        )


def _pause_before_retry(response: Any, attempts: int, **_: Any) -> float | None:
    """Return how many seconds boto3 must wait before a retry, or None to leave the decision to boto3.

    boto3 retries time-outs and 5xx answers by itself, but not a race (409) or R2's rate limit (429).
    """
    if response is None or attempts > _MAX_PAUSES:
        return None
    http_response, _parsed = response
    if http_response.status_code in (HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS):
        return _PAUSE_SECONDS
    return None


@contextmanager
def _as_storage_error(path: str, *, ignore: tuple[HTTPStatus, ...] = ()) -> Iterator[None]:
    """Raise boto3's errors as `StorageError`. An answer with a status in `ignore` only ends the `with` block.

    A missing bucket is always an error, although its status is 404 like that of a missing file.
    """
    try:
        yield
    except ClientError as error:
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        is_bucket_missing = error.response["Error"].get("Code") == "NoSuchBucket"
        if status in ignore and not is_bucket_missing:
            return
        message = f"{path}: {error}."
        if status == HTTPStatus.FORBIDDEN:
            message += " The credentials need to list, read, write and delete."
        raise StorageError(message) from error
    except BotoCoreError as error:
        raise StorageError(f"{path}: {error}") from error
