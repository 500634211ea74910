"""The ``hyflex`` command: one thin module a subcommand. Each imports its work lazily."""
