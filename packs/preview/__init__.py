"""Makes pictures of content. Each kind of document builds scenes, and one painter draws them all."""
