"""Pictures of content: each kind builds scenes, and one painter draws them."""
