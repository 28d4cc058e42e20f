"""The `keyx` command. Each subcommand is a module with SETTINGS, add_arguments and run."""
