"""piglit's GLSL tests: `suite` is the entry, `build` makes a case, and `replay` runs it."""
