"""Records and replays the traces in conformance/runtime/, which pin the runtime tick by tick."""
