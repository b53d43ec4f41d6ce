"""The two places where the stages run, each with its ports and its runner."""
