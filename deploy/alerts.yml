# Prometheus rules, for a scrape job named packhouse.
groups:
  - name: packhouse
    rules:
      - alert: PackhousePublisherLag
        expr: max by (channel) (packhouse_publisher_lag_seconds) > 60
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The CDN has lacked a change to {{ $labels.channel }} for {{ $value | humanizeDuration }}."
          action: "A kill may be waiting. The dashboard's Channels page shows the publisher's last error."
      # A head lasts 30 days and is signed again daily, so this is three days of failures.
      - alert: PackhouseHeadExpiring
        expr: min by (channel) (packhouse_head_expires_in_seconds) < 27 * 86400
        for: 15m
        labels: {severity: page}
        annotations:
          summary: "The {{ $labels.channel }} head is no longer being signed, and expires in {{ $value | humanizeDuration }}."
          action: "Check that a publishing worker runs, and that it can use the head key."
      - alert: PackhouseFrozen
        expr: max(packhouse_frozen) == 1
        labels: {severity: page}
        annotations:
          summary: "The CDN has a head that the database never recorded."
          action: "After a restore, an admin reconciles. With no restore, treat the head key as stolen."
      - alert: PackhouseDown
        expr: absent(up{job="packhouse"} == 1)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "The registry cannot be scraped. Phones are unaffected, but nobody can pull back or kill."
          action: "Check /readyz, and that the scraper's token has not expired."
      - alert: PackhouseRolloutHeld
        expr: max(packhouse_releases{state="held"}) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "A rollout is held."
          action: "An approver resumes it or pulls it back."
      - alert: PackhouseReleaseFailing
        expr: max(packhouse_releases_failing) > 0
        labels: {severity: page}
        annotations:
          summary: "Phones fail to load a release that everyone has."
          action: "The dashboard's home page names it. An approver reads its reports, and pulls it back if they are true."
      - alert: PackhouseRequiredTooLarge
        expr: max(packhouse_required_oversized_bytes{channel="live"}) > 0
        labels: {severity: page}
        annotations:
          summary: "The required packs of live total {{ $value | humanize }}B, and phones may have no room for them."
          action: "Phones fell back to larger packs. Release smaller ones, or pull some back."
      - alert: PackhouseGatesStalled
        expr: max(packhouse_upload_wait_seconds) > 600
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "An upload has waited {{ $value | humanizeDuration }} for the gate."
          action: "Check Redis and the gate workers."
