"""Real Chromium, behind the same guard, limiter and robots.txt. It needs the `browser` extra."""
