from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from packs.wire.channels import CHANNELS
from packs.wire.offers import BUCKETS
from registry.releases.offer_order import find_offer_for_everyone, listed_offers


@dataclass(frozen=True)
class Standing:
    id: int
    channel: str
    revision_id: int
    share: int
    tested: int
    required: bool = True
    release_id: int | None = None
    limited: bool = False
    audience: str = ""
    preload_start: int | None = None

    @property
    def api(self):
        return self.revision_id % 2 + 1


@st.composite
def histories(draw):
    """An item's standing offers. Only the newest on live can be a rollout."""
    rows = draw(
        st.lists(st.tuples(st.sampled_from(CHANNELS), st.integers(1, 8), st.integers(0, 12)), max_size=12)
    )
    offers = [
        Standing(id, channel, pack, BUCKETS, min(tested, id))
        for id, (channel, pack, tested) in enumerate(rows)
    ]
    if draw(st.booleans()):
        offers.append(
            Standing(len(offers), "live", draw(st.integers(1, 8)), 1000, draw(st.integers(0, len(offers))))
        )
    return offers


@given(histories(), st.sampled_from([1, 2]))
def test_a_live_app_takes_the_newest_full_offer_of_the_highest_api_that_it_can_play(offers, api):
    playable = [o for o in offers if o.channel == "live" and o.share == BUCKETS and o.api <= api]
    assert find_offer_for_everyone(listed_offers("live", offers), api) == max(
        playable, key=lambda o: (o.api, o.id), default=None
    )


@given(histories())
def test_live_lists_at_most_the_rollout_and_two_full_offers_for_an_api(offers):
    live = listed_offers("live", offers)
    assert {offer.channel for offer in live} <= {"live"}
    assert all(sum(o.api == api and o.share == BUCKETS for o in live) <= 2 for api in (1, 2))


@given(histories())
def test_a_wider_list_offers_every_pack_of_a_narrower_one_at_least_as_widely(offers):
    for wider, narrower in (("internal", "test"), ("test", "live")):
        for offer in listed_offers(narrower, offers):
            assert any(
                o.revision_id == offer.revision_id and o.share >= offer.share
                for o in listed_offers(wider, offers)
            )


@given(histories())
def test_with_no_offers_of_their_own_testers_get_the_live_list(offers):
    live = [offer for offer in offers if offer.channel == "live"]
    assert listed_offers("internal", live[::-1]) == listed_offers("live", offers)
