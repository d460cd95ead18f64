"""Motion capture in BVH, to a take on the rig and a draft document that plays it."""
