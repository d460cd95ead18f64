"""The gate's checks for films, skins and taunts."""
