"""The Django project. It is the top layer, which puts the registry and the dashboard together."""
