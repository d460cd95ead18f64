"""Turns motion capture in BVH into a take on the rig, and a draft document that plays the take."""
