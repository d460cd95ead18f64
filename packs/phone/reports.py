"""Tells the registry whether packs loaded."""

from http import HTTPStatus

from packs.phone.app import App
from packs.phone.cdn import Cdn
from packs.phone.errors import Unavailable
from packs.phone.store import Store
from packs.wire.report import LoadReport


def find_unsent_reports(store: Store, app: App) -> dict[str, LoadReport]:
    """Return the reports that the registry has not yet accepted, by envelope hash."""
    reports = {}
    for envelope_hash, record in store.state.loads.items():
        outcome = record.current_outcome(is_loading=record.pack in store.packs_loading)
        if outcome is None or outcome == record.reported:
            continue
        reports[envelope_hash] = LoadReport(
            pack=record.pack,
            id=record.report_id,
            outcome=outcome,
            channel=app.config.channel,
            platform=app.device.platform,
            api=record.api,
        )
    return reports


def send_reports(store: Store, app: App, cdn: Cdn, url: str) -> None:
    """Post each unsent report once. Those that are not accepted are tried again after the next load or check."""
    for envelope_hash, report in find_unsent_reports(store, app).items():
        try:
            status = cdn.post(url, report.to_bytes())
        except Unavailable:
            return
        if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return
        is_success = 200 <= status <= 299
        if is_success:
            _mark_reported(store, envelope_hash, report)


def _mark_reported(store: Store, envelope_hash: str, report: LoadReport) -> None:
    store.update(lambda state: state.with_load_reported(envelope_hash, report.outcome))
