"""Review. An edit changes the decisions, and `resolve` makes a blueprint of them and the findings."""
