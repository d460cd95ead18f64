"""The Django project: the top layer, which puts the registry and the dashboard together."""
