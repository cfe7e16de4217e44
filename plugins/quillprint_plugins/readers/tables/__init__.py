"""Tables and JSON, which give a document for each record."""
