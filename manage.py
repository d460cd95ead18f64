#!/usr/bin/env python3
"""The same as the `packhouse` command."""

from registry.site.main import main

if __name__ == "__main__":
    main()
