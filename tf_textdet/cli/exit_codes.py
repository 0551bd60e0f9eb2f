"""Exit codes of the `textdet` command. argparse exits with 2 on a usage error."""

EXIT_FAILURE = 1
EXIT_INTERRUPTED = 130  # 128 + SIGINT, as a shell reports it.
EXIT_BROKEN_PIPE = 141  # 128 + SIGPIPE.
