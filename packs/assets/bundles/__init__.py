"""Reads Unity asset bundles within fixed limits, and admits only those that hold nothing but sounds and images.

`archive` unpacks a bundle into files, `serialized` lists a file's objects, `fields` reads an object's values,
and `admission` decides whether a pack may hold the bundle.
"""
