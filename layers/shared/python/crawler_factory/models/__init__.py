"""Plain data that the steps hand to each other and store."""
