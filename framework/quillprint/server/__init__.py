"""The HTTP API and the app, which `quillprint serve` starts. They need the extra `app`."""
