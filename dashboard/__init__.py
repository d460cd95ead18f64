"""The pages that people use. Views are thin: each rule lives in the registry, and raises `Refusal`."""
