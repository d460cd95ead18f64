# Packhouse is not on PyPI. In the repository's settings, set the Actions variable PACKHOUSE_SOURCE to what pip should
# install: the address of a wheel, or git+https://HOST/PATH@TAG. Use the version that your registry runs.
# If the address holds a credential, make it a secret of the same name instead.
name: Check content

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Packhouse
        env:
          PACKHOUSE_SOURCE: ${{ secrets.PACKHOUSE_SOURCE || vars.PACKHOUSE_SOURCE }}
        run: python -m pip install "${PACKHOUSE_SOURCE:?Set this Actions variable to where Packhouse is installed from}"
      - name: Check the documents
        env:
          # Needed only if a document pins a pack that this repository does not build.
          STUDIO_TOKEN: ${{ secrets.STUDIO_TOKEN }}
        run: sh check.sh
