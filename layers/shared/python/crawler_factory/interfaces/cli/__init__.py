"""The command line. Results go to standard output; progress and problems go to standard error."""
