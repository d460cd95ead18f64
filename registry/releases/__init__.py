"""The release rules. Each is one function that takes the acting principal, and runs under the release lock."""
