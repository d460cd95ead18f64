"""`python -m registry.site`, which is the same as the `packhouse` command."""

from registry.site.main import main

main()
