"""Each form posts to an address one step below its page's: see `guards.form_on`."""

from django.urls import path, register_converter
from django.urls.converters import IntConverter, StringConverter

from dashboard.views import (
    account,
    authors,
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
    restore,
    sign_in,
)
from packs.wire.channels import CHANNELS


class _Id(IntConverter):
    regex = "[0-9]{1,18}"


class _Hash(StringConverter):
    regex = "[0-9a-f]{64}"


class _Item(StringConverter):
    regex = "[a-z]+/[a-z0-9._-]+"


class _Channel(StringConverter):
    regex = "|".join(CHANNELS)


register_converter(_Id, "id")
register_converter(_Hash, "hash")
register_converter(_Item, "item")
register_converter(_Channel, "channel")

app_name = "dashboard"
urlpatterns = [
    path("", home.home, name="home"),
    path("login/", sign_in.login, name="login"),
    path("login/code/", sign_in.login_code, name="login-code"),
    path("logout/", sign_in.logout, name="logout"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/enrol/", account.enrol, name="enrol"),
    path("account/recovery-codes/", account.renew_codes, name="renew-codes"),
    path("account/remove-second-factor/", account.remove_second_factor, name="remove-second-factor"),
    path("releases/", home.releases, name="releases"),
    path("releases/<id:id>/", release.release, name="release"),
    path("releases/<id:id>/approve/", release.approve, name="approve"),
    path("releases/<id:id>/reject/", release.reject, name="reject"),
    path("releases/<id:id>/widen/", release.widen, name="widen"),
    path("releases/<id:id>/hold/", release.hold, name="hold"),
    path("releases/<id:id>/resume/", release.resume, name="resume"),
    path("releases/<id:id>/pull/", release.pull, name="pull-release"),
    path("packs/<hash:hash>/", pack.pack, name="pack"),
    path("packs/<hash:hash>/pull/", pack.pull, name="pull-pack"),
    path("packs/<hash:hash>/kill/", pack.kill, name="kill"),
    path("packs/<hash:hash>/previews/<slug:name>", media.preview, name="preview"),
    path("packs/<hash:hash>/sounds/<hash:asset>", media.sound, name="sound"),
    path("library/", library.library, name="library"),
    path("items/<item:name>/", library.item, name="item"),
    path("items/<item:name>/grant/", library.grant, name="grant"),
    path("items/<item:name>/end-grant/", library.end_grant, name="end-grant"),
    path("items/<item:name>/hand-over/", library.hand_over, name="hand-over"),
    path("channels/", channels.channels, name="channels"),
    path("channels/formulas/", channels.formulas, name="formulas"),
    path("channels/<channel:name>/", channels.channel, name="channel"),
    path("channels/<channel:name>/<id:number>/", channels.list_version, name="list-version"),
    path("channels/<channel:name>/<id:number>/roll-back/", channels.roll_back, name="roll-back"),
    path("kills/", channels.kills, name="kills"),
    path("events", events.events, name="events"),
    path("metrics", metrics.metrics, name="metrics"),
    path("admin/people/", people.people, name="people"),
    path("admin/people/add/", people.add, name="add-person"),
    path("admin/people/<id:id>/", people.person, name="person"),
    path("admin/people/<id:id>/roles/", people.set_roles, name="set-roles"),
    path("admin/people/<id:id>/password/", people.reset_password, name="reset-password"),
    path(
        "admin/people/<id:id>/remove-second-factor/", people.remove_second_factor, name="reset-second-factor"
    ),
    path("admin/people/<id:id>/unlock/", people.unlock, name="unlock"),
    path("admin/authors/", authors.authors, name="authors"),
    path("admin/authors/add/", authors.add, name="add-author"),
    path("admin/authors/<id:id>/", authors.author, name="author"),
    path("admin/authors/<id:id>/namespaces/", authors.set_namespaces, name="set-namespaces"),
    path("admin/authors/<id:id>/issue-token/", authors.issue_token, name="issue-token"),
    path("admin/authors/<id:id>/revoke-token/", authors.revoke_token, name="revoke-token"),
    path("admin/authors/<id:id>/revoke-key/", authors.revoke_key, name="revoke-key"),
    path("admin/profiles/", profiles.profiles, name="profiles"),
    path("admin/profiles/install/", profiles.install, name="install-profile"),
    path("admin/keys/", keys.keys, name="keys"),
    path("admin/restore/", restore.restore, name="restore"),
    path("admin/restore/reconcile/", restore.reconcile, name="reconcile"),
]
