"""The publisher's parts. They derive the CDN from the database, and run under the publisher's lock."""
