"""The domain: documents, packs, the gate, the signed formats and the phone. No Django in here."""
