import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from registry.publishing.publisher import publish_pending
from registry.publishing.verifying import verify
from registry.storage import s3
from registry.storage.folder import FolderStorage
from registry.storage.interface import StorageError, SwapLost
from tests.drills.bucket import NAME, running_bucket

HEAD, PACK, ASSET = "h/live.json", f"p/{'a' * 64}.sbp", f"b/{'a' * 64}.bin"
_prefixes = (f"site-{number}/" for number in itertools.count())


@pytest.fixture(scope="module")
def bucket():
    with running_bucket() as bucket:
        yield bucket


@pytest.fixture
def on_s3(bucket, monkeypatch):
    monkeypatch.setattr(s3, "_PAUSE_SECONDS", 0.01)
    bucket.behave()
    return s3.S3Storage(NAME, next(_prefixes), endpoint_url=bucket.endpoint)


@pytest.fixture(params=["folder", "s3"])
def storage(request, tmp_path):
    return FolderStorage(tmp_path) if request.param == "folder" else request.getfixturevalue("on_s3")


def in_turn(*faults):
    left = list(faults)
    return lambda method, path: left.pop(0) if left and method == "PUT" else None


def test_a_file_is_written_read_listed_and_deleted(storage):
    assert (storage.read(PACK), storage.exists(PACK), list(storage.entries("p"))) == (None, False, [])
    storage.put(PACK, b"pack")
    assert (storage.read(PACK).data, storage.exists(PACK)) == (b"pack", True)
    assert [(entry.path, entry.size) for entry in storage.entries("p")] == [(PACK, 4)]
    storage.delete(PACK)
    storage.delete(PACK)
    assert not storage.exists(PACK)


def test_a_swap_needs_the_version_that_is_there(storage):
    storage.swap(HEAD, b"first", version=None)
    first = storage.read(HEAD).version
    storage.swap(HEAD, b"second", version=first)
    for stale in (None, first):
        with pytest.raises(SwapLost):
            storage.swap(HEAD, b"third", version=stale)
    assert storage.read(HEAD).data == b"second"


def test_a_swap_of_a_file_that_has_gone_is_lost(storage):
    storage.swap(HEAD, b"first", version=None)
    version = storage.read(HEAD).version
    storage.delete(HEAD)
    with pytest.raises(SwapLost):
        storage.swap(HEAD, b"second", version=version)


def test_of_many_swaps_of_one_version_one_wins(storage):
    storage.swap(HEAD, b"first", version=None)
    version, heads = storage.read(HEAD).version, [b"head %d" % number for number in range(8)]
    with ThreadPoolExecutor(len(heads)) as pool:
        swaps = {data: pool.submit(storage.swap, HEAD, data, version=version) for data in heads}
    assert [data for data, swap in swaps.items() if not swap.exception()] == [storage.read(HEAD).data]


@pytest.mark.parametrize("ignored", ["IfMatch", "IfNoneMatch"])
def test_verifying_finds_a_store_that_ignores_conditions(root, on_s3, monkeypatch, ignored):
    def drop_condition(params, **_):
        params.pop(ignored, None)

    for module in ("publishing.publisher", "publishing.verifying"):
        monkeypatch.setattr(f"registry.{module}.cdn_storage", lambda: on_s3)
    publish_pending()
    assert verify().findings == []
    on_s3._client.meta.events.register("before-parameter-build.s3.PutObject", drop_condition)
    [finding] = verify().findings
    assert "ignores conditional writes" in finding.found


def test_a_head_rewritten_within_a_second_has_a_later_time(tmp_path):
    storage, seconds = FolderStorage(tmp_path), []
    for data in (b"1", b"2", b"3"):
        storage.swap(HEAD, data, version=getattr(storage.read(HEAD), "version", None))
        seconds.append(int((tmp_path / HEAD).stat().st_mtime))
    assert seconds == sorted(set(seconds))


@pytest.mark.parametrize(
    ("path", "content_type", "cache_control"),
    [
        (HEAD, "application/json", "public, max-age=15"),
        (PACK, "application/json", "public, max-age=31536000, immutable"),
        (ASSET, "application/octet-stream", "public, max-age=31536000, immutable, no-transform"),
    ],
)
def test_each_object_carries_its_headers(on_s3, bucket, path, content_type, cache_control):
    on_s3.put(path, b"{}")
    stored = bucket.client.head_object(Bucket=NAME, Key=on_s3.prefix + path)
    assert (stored["ContentType"], stored["CacheControl"]) == (content_type, cache_control)


@pytest.mark.parametrize("fault", [409, 429, 500])
def test_a_passing_refusal_is_tried_again(on_s3, bucket, fault):
    bucket.fault = in_turn(fault)
    on_s3.swap(HEAD, b"head", version=None)
    assert on_s3.read(HEAD).data == b"head"


def test_a_retry_that_meets_its_own_write_has_succeeded(on_s3, bucket):
    bucket.fault = in_turn("cut")
    on_s3.swap(HEAD, b"head", version=None)
    assert on_s3.read(HEAD).data == b"head"


def test_a_refusal_that_lasts_is_an_error(on_s3, bucket):
    bucket.fault = lambda method, path: 429
    with pytest.raises(StorageError, match="TooManyRequests"):
        on_s3.put(PACK, b"pack")


def test_neither_a_403_nor_a_missing_bucket_reads_as_a_missing_file(on_s3, bucket):
    with pytest.raises(StorageError, match="NoSuchBucket"):
        s3.S3Storage("misspelt", "", endpoint_url=bucket.endpoint).read(HEAD)
    bucket.fault = lambda method, path: 403
    with pytest.raises(StorageError, match="need to list"):
        on_s3.read(HEAD)


def test_a_listing_goes_past_the_first_thousand(on_s3, bucket):
    for number in range(1001):
        bucket.client.put_object(Bucket=NAME, Key=f"{on_s3.prefix}p/{number:064x}.sbp")
    assert len({entry.path for entry in on_s3.entries("p")}) == 1001
