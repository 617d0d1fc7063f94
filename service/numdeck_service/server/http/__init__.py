"""The HTTP port: REST, the pages, health, metrics and the documents."""
