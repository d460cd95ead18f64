"""The dashboard's routes. Each form posts to an address one step below its page's: see `decorators.form_on`."""

from django.urls import path, register_converter
from django.urls.converters import IntConverter, StringConverter

from dashboard.views import (
    account,
    authors,
    calendar,
    channels,
    events,
    home,
    keys,
    library,
    media,
    metrics,
    pack,
    people,
    profiles,
    release,
    release_end,
    restore,
    sign_in,
)
from packs.names import ITEM_PATTERN
from packs.wire.channels import CHANNELS


class _IdConverter(IntConverter):
    # More digits could overflow the database's 64-bit integers.
    regex = "[0-9]{1,18}"


class _HashConverter(StringConverter):
    regex = "[0-9a-f]{64}"


class _ItemConverter(StringConverter):
    regex = ITEM_PATTERN


class _ChannelConverter(StringConverter):
    regex = "|".join(CHANNELS)


register_converter(_IdConverter, "id")
register_converter(_HashConverter, "hash")
register_converter(_ItemConverter, "item")
register_converter(_ChannelConverter, "channel")

app_name = "dashboard"
urlpatterns = [
    path("", home.home, name="home"),
    path("login/", sign_in.login, name="login"),
    path("login/code/", sign_in.login_code, name="login-code"),
    path("logout/", sign_in.logout, name="logout"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/time-zone/", account.set_time_zone, name="set-time-zone"),
    path("account/enrol/", account.enrol, name="enrol"),
    path("account/recovery-codes/", account.renew_codes, name="renew-codes"),
    path("account/remove-second-factor/", account.remove_second_factor, name="remove-second-factor"),
    path("releases/", home.release_list, name="releases"),
    path("releases/<id:id>/", release.release_page, name="release"),
    path("releases/<id:id>/approve/", release.approve, name="approve"),
    path("releases/<id:id>/reject/", release.reject, name="reject"),
    path("releases/<id:id>/widen/", release.widen, name="widen"),
    path("releases/<id:id>/hold/", release.hold, name="hold"),
    path("releases/<id:id>/resume/", release.resume, name="resume"),
    path("releases/<id:id>/overrule/", release.overrule, name="overrule"),
    path("releases/<id:id>/end-now/", release_end.end, name="end"),
    path("releases/<id:id>/extend/", release_end.extend, name="extend"),
    path("releases/<id:id>/pull/", release.pull_back_release, name="pull-release"),
    path("calendar/", calendar.calendar, name="calendar"),
    path("calendar/phone/", calendar.phone_page, name="calendar-phone"),
    path("packs/<hash:hash>/", pack.pack_page, name="pack"),
    path("packs/<hash:hash>/pull/", pack.pull_back_pack, name="pull-pack"),
    path("packs/<hash:hash>/kill/", pack.kill_pack, name="kill"),
    path("packs/<hash:hash>/previews/<slug:name>", media.preview_image, name="preview"),
    path("packs/<hash:hash>/sounds/<hash:asset>", media.sound, name="sound"),
    path("packs/<hash:hash>/images/<hash:asset>", media.image, name="image"),
    path("library/", library.library, name="library"),
    path("items/<item:name>/", library.item_page, name="item"),
    path("items/<item:name>/grant/", library.grant, name="grant"),
    path("items/<item:name>/end-grant/", library.end_grant, name="end-grant"),
    path("items/<item:name>/hand-over/", library.hand_over, name="hand-over"),
    path("channels/", channels.channel_list, name="channels"),
    path("channels/formulas/", channels.set_formulas, name="formulas"),
    path("channels/<channel:name>/", channels.channel_page, name="channel"),
    path("channels/<channel:name>/<id:number>/", channels.list_version_page, name="list-version"),
    path("channels/<channel:name>/<id:number>/roll-back/", channels.roll_back, name="roll-back"),
    path("kills/", channels.kill_list, name="kills"),
    path("events", events.event_list, name="events"),
    path("metrics", metrics.metrics_page, name="metrics"),
    path("admin/people/", people.person_list, name="people"),
    path("admin/people/add/", people.add_person, name="add-person"),
    path("admin/people/<id:id>/", people.person_page, name="person"),
    path("admin/people/<id:id>/roles/", people.set_roles, name="set-roles"),
    path("admin/people/<id:id>/password/", people.reset_password, name="reset-password"),
    path(
        "admin/people/<id:id>/remove-second-factor/", people.remove_second_factor, name="reset-second-factor"
    ),
    path("admin/people/<id:id>/unlock/", people.unlock, name="unlock"),
    path("admin/authors/", authors.author_list, name="authors"),
    path("admin/authors/add/", authors.add_author, name="add-author"),
    path("admin/authors/<id:id>/", authors.author_page, name="author"),
    path("admin/authors/<id:id>/namespaces/", authors.set_namespaces, name="set-namespaces"),
    path("admin/authors/<id:id>/issue-token/", authors.issue_token, name="issue-token"),
    path("admin/authors/<id:id>/revoke-token/", authors.revoke_token, name="revoke-token"),
    path("admin/authors/<id:id>/revoke-key/", authors.revoke_key, name="revoke-key"),
    path("admin/profiles/", profiles.profiles_page, name="profiles"),
    path("admin/profiles/install/", profiles.install, name="install-profile"),
    path("admin/keys/", keys.keys_page, name="keys"),
    path("admin/restore/", restore.restore_page, name="restore"),
    path("admin/restore/reconcile/", restore.reconcile, name="reconcile"),
]
