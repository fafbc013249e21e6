"""The OpenAI-compatible proxy: a front end that speaks HTTP, and holds no rule about lore."""
