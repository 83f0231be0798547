"""Ray queries: `suite` is the entry, `scenes` makes what they walk, and `arithmetic` answers."""
