#!/bin/sh
# Checks every document in this repository, and changes none. It needs `studio` on the PATH.
# Exits 0 if all is well, 1 if a document has an error, and 3 if the tool failed.
# Warnings, such as lint's, are shown and pass. With STRICT=1 they fail.
set -u
cd "$(dirname "$0")" || exit 3

status=0

check() {
    echo "== studio $*"
    studio "$@" --text .
    case $? in
        0) ;;
        1) status=1 ;;
        # For studio, 2 is success with warnings.
        2) if [ "${STRICT:-0}" = 1 ]; then status=1; fi ;;
        *) exit 3 ;;
    esac
}

# An empty folder is an error to studio, but it is how a repository begins.
if STUDIO_FORMAT=json studio validate . 2>/dev/null | grep -q '"rule": *"no-documents"'; then
    echo "There are no documents to check yet."
    exit 0
fi

check validate
# The other commands would repeat the same errors.
[ "$status" = 0 ] || exit "$status"
check fmt --check
check lint
check gate
exit "$status"
